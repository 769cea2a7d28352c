/* Reads what people copy from LeetCode, and from their own tests.
 *
 * There are no modes. Each line is tried as statements that call or bind (calls.h), and is
 * otherwise read by the grammar (grammar.h). Both tell the records (records.h) what it says, and a
 * line of prose says nothing. */
#ifndef PARSE_TEXT_READER_H
#define PARSE_TEXT_READER_H

#include "parse/text/records.h"

/* A data set's assertions differ only in the tree, n and x, so a line that held one call and
 * nothing else is a template for later ones. A zeroed one matches nothing. */
typedef struct call_template {
    char text[256];          /* the line without those three */
    size_t ends[KEY_ID + 1]; /* of the text before each, and of all */
    size_t margins[2];       /* before and after the call's statement */
    span answer;             /* static */
    bool starts_case;
} call_template;

/* Start it with text_reader_start, any number of times, from zeroed. */
typedef struct text_reader {
    uint64_t offset; /* of the next line */
    uint64_t line;
    uint64_t retry_at; /* an unfinished line is read again once the text reaches this offset */
    char skips_to;     /* the last character of a line that is too long to hold, or NUL */
    uint64_t skipped_line;
    bool ends_at_boundary; /* the line after those in view starts a case, and goes on with none */
    bool starts_case;      /* these two are about a speculative scan's first line */
    bool starts_as_usual;

    call_template templates[2]; /* the latest for a true answer, and for any other */

    text_records records;
    buffer tokens;
    buffer code_tokens;
} text_reader;

void text_reader_start(text_reader *self, const parse_rules *rules);

/* Returns the offset from which it still needs the text. */
uint64_t text_read(void *state, const window *view, record_list *out);

void text_reader_free(void *state);

#endif
