/* A table between bars is often part of a document. This tells the rest of that from its rows. */
#ifndef PARSE_CSV_SURROUNDINGS_H
#define PARSE_CSV_SURROUNDINGS_H

#include "parse/csv/header.h"

/* Such as "Output: true", but not the "answer = true" of a quoted solution. */
bool is_answer_line(span line, const parse_rules *rules);

/* The line under a table that psql has printed. */
bool is_row_count(span line);

/* Whether a line that has no tree in the tree's column is no row at all. */
bool is_beside_table(span line, const csv_header *header, const parse_rules *rules,
                     bool follows_gap);

/* Whether the table is a plain tree, n, x and answer, and cases or answers stand outside it. Only
 * the text format reads both. */
bool is_table_in_text(span text, const csv_header *header, const parse_rules *rules);

#endif
