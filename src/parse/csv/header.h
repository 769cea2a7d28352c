/* Tells whether a row is the header of a table, and what its columns are. */
#ifndef PARSE_CSV_HEADER_H
#define PARSE_CSV_HEADER_H

#include "parse/csv/row.h"
#include "parse/lines.h"
#include "parse/rules.h"

typedef struct csv_header {
    char delimiter;
    column_map map;
    span text; /* from its first cell on */
    csv_dialect dialect;
    size_t last_column; /* the bar that closes a header opens none */
} csv_header;

/* Whether it names all that a record needs. */
bool csv_header_is_enough(const csv_header *self, const parse_rules *rules);

/* For the first row of `text`, with whichever delimiter makes it a header of at least so many
 * columns. One that is not enough counts if a row with an array fits under it, since that table
 * would otherwise be read by position. */
bool csv_find_header(const parse_rules *rules, span text, size_t least_width, csv_header *found);

/* The same for a later row, without looking beyond it. It must name the tree or x, or follow a gap.
 */
bool csv_find_later_header(const parse_rules *rules, span row, const csv_header *first,
                           bool follows_gap, csv_header *found);

/* The first row of `text`. A bar at its start does not tell Markdown from an empty cell, so the
 * header has a say. */
static inline csv_row csv_row_under(const csv_header *self, const kernel *with, span text)
{
    csv_row row = csv_row_of(with, self->delimiter, text);
    if (self->dialect != CSV_PLAIN)
        row.dialect = csv_dialect_of(take_line(with, &text), self->dialect);
    return row;
}

static inline csv_row csv_header_row(const csv_header *self, const kernel *with)
{
    return csv_row_under(self, with, self->text);
}

/* Whether a cell of the first row of `text` holds an array. Counts the cells. */
bool csv_row_has_array(const csv_header *self, const parse_rules *rules, span text, size_t *width);

/* The line under a Markdown header, or round a table, also where that is quoted or a comment. */
bool is_table_rule(span line);

#endif
