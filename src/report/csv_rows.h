/* Results as CSV: RFC 4180 quoting, LF line ends. */
#ifndef REPORT_CSV_ROWS_H
#define REPORT_CSV_ROWS_H

#include "batch/fields.h"

typedef struct csv_style {
    column_list columns;
    bool is_verbatim;     /* no guard against a spreadsheet taking a cell for a formula */
    bool is_for_terminal; /* so no cell may hold a control character */
} csv_style;

/* These return false without memory. */
bool csv_append_header(const csv_style *style, buffer *to);
bool csv_append_rows(const csv_style *style, const section *sections, size_t count, buffer *to);

#endif
