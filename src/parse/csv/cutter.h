/* Cuts CSV into records, by the columns that its header names. */
#ifndef PARSE_CSV_CUTTER_H
#define PARSE_CSV_CUTTER_H

#include "base/buffer.h"
#include "parse/csv/header.h"

typedef struct csv_cutter {
    const parse_rules *rules;
    csv_header header; /* its text lies in `header_text` */
    uint64_t offset;   /* of the next row */
    uint64_t line;
    uint64_t retry_at;       /* an unfinished row is read again once the text reaches this offset */
    uint64_t named_verdicts; /* a bit for each column that the summary has been told of */
    bool has_passed_header;
    bool follows_gap;    /* a blank line or prose */
    bool has_cited_line; /* in some cause */
    bool is_skipping;    /* a row that is too long to hold */
    bool is_in_quotes;
    uint64_t skipped_row_line;

    buffer header_text;
    buffer lack;         /* the cause for each row, if the header is not enough */
    buffer kept_columns; /* with --keep, a kept_match for each column */
} csv_cutter;

/* These copy the header, and return false without memory. The first forgets the file before. */
bool csv_start(csv_cutter *self, const parse_rules *rules, csv_header header, uint64_t offset);
bool csv_set_header(csv_cutter *self, csv_header header);

#endif
