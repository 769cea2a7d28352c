/* The grammar of the text format: what one line says, as a function of its bytes alone.
 *
 *     line    = { field | answer | "Input" sign | value | words } [ remark ]
 *     field   = name sign [ words ] [ value ]        root = build([1,2,3])     n: 3
 *     answer  = lead-in sign [ value ]               Output: true
 *     value   = list | number | verdict
 *     sign    = "=" | ":"
 *
 * A value that is missing at the end of a line may stand on the next. Values without a name go by
 * position. Words are prose, and these rules say what else is:
 *
 *   - A line with words and no list, but for a lead-in that starts it.
 *   - A list of fewer than three entries among words, with no n or x beside it.
 *   - A number among words. After a list without a name it may be a table's cell, and spoils it.
 *
 * A verdict in prose is a doubt, which gets a row if a record just before it has no answer. */
#ifndef PARSE_TEXT_FACTS_H
#define PARSE_TEXT_FACTS_H

#include "parse/text/line.h"

/* Reads from `at` to the end of its line, which is at most `end`. */
void text_line_read(text_line *self, const kernel *with, const char *at, const char *end);

static inline bool text_line_failed(const text_line *self)
{
    return self->facts.failed || self->tokens.failed;
}

void text_line_free(text_line *self);

#endif
