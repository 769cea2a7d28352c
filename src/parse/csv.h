/* Cuts CSV into records, by the columns that its header names. */
#ifndef PARSE_CSV_H
#define PARSE_CSV_H

#include "parse/keys.h"
#include "parse/record.h"
#include "parse/rules.h"
#include "parse/window.h"

typedef struct csv_header {
    char delimiter;
    size_t width;
    size_t column[KEY_COUNT]; /* from 1; 0 if there is none */
    key repeated;             /* KEY_OTHER if no name is */
} csv_header;

/* Reads the row that starts `text` as a header, with whichever delimiter makes it one. */
bool csv_read_header(const kernel *with, span text, size_t least_width, csv_header *header);

/* Start it zeroed, with `header` read, and `offset` and `line` at that header. */
typedef struct csv_cutter {
    csv_header header;
    uint64_t offset; /* of the next row */
    uint64_t line;
    uint64_t retry_at; /* an unfinished row is read again once the text reaches this offset */
    bool has_passed_header;
    bool has_given_up;
    bool is_skipping; /* a row that is too long to hold */
    bool is_in_quotes;
    uint64_t skipped_row_line;
} csv_cutter;

/* Returns the offset from which it still needs the text. */
uint64_t csv_cut(csv_cutter *self, const parse_rules *rules, const window *view, record_list *out);

#endif
