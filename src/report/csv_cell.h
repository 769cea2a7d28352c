/* One cell of CSV, quoted as RFC 4180 says. */
#ifndef REPORT_CSV_CELL_H
#define REPORT_CSV_CELL_H

#include "base/buffer.h"
#include "parse/record_fields.h"

/* How text that came from an input is made safe. */
typedef struct csv_escaping {
    bool is_verbatim;     /* no guard against a spreadsheet taking a cell for a formula */
    bool is_for_terminal; /* so no cell may hold a control character */
    bool is_for_reading;  /* by treecolor, so outer spaces and brackets need quotes too */
} csv_escaping;

/* Protects, in place, the cell that runs from `start` to the end of the buffer. */
void csv_protect_cell(csv_escaping escaping, size_t start, buffer *to);

/* Appends any bytes as one cell: repaired to be UTF-8, and protected. */
void csv_append_text(csv_escaping escaping, span text, arena *scratch, buffer *to);

/* These append a comma before each cell. The names must be UTF-8. */
void csv_append_field(csv_escaping escaping, field_value value, arena *scratch, buffer *to);
void csv_append_names(csv_escaping escaping, const span *names, size_t count, buffer *to);

#endif
