/* Splits one row of CSV into cells. */
#ifndef PARSE_CSV_ROW_H
#define PARSE_CSV_ROW_H

#include "base/arena.h"
#include "parse/kernel.h"

typedef enum csv_quoting {
    CSV_FINE,
    CSV_TEXT_AFTER_QUOTE, /* on the line where that quote opened, so the row still ends there */
    CSV_QUOTE_MISPLACED,  /* text after a quote on a later line, so the closing one is missing */
    CSV_QUOTE_OPEN        /* at the end of the text */
} csv_quoting;

typedef enum csv_dialect {
    CSV_PLAIN,
    CSV_MARKDOWN, /* has no quoting, and writes a bar in a cell as \| */
    CSV_WIKI      /* likewise, with every bar doubled */
} csv_dialect;

typedef struct csv_row {
    const kernel *kernel;
    char delimiter;
    const char *at; /* after the last cell, the start of the next row */
    const char *end;
    uint64_t line_ends; /* passed so far */
    csv_quoting quoting;
    const char *misplaced; /* that quote */
    csv_dialect dialect;
    bool is_done;
} csv_row;

typedef struct csv_cell {
    span text;          /* without its quotes; trimmed if it had none */
    const char *escape; /* two bytes that in `text` stand for the second; NULL if it has none */
    bool is_quoted;
} csv_cell;

static inline csv_row csv_row_of(const kernel *with, char delimiter, span text)
{
    return (csv_row){.kernel = with, .delimiter = delimiter, .at = text.at, .end = span_end(text)};
}

/* That of a line in a table whose header has `at_most`. */
csv_dialect csv_dialect_of(span line, csv_dialect at_most);

/* Returns false after the last cell. */
bool csv_next_cell(csv_row *row, csv_cell *cell);

/* Steps over the rest of the row, and returns how many cells that was. */
size_t csv_skip_row(csv_row *row);

/* The cell's text with its escapes undone. Without memory, no text. */
span csv_cell_text(const csv_cell *cell, arena *memory);

#endif
