/* Cuts what people copy from LeetCode into records: an array, n and x, by position or by name, and
 * perhaps an answer, among labels, markup and prose. This part decides what each line is. */
#ifndef PARSE_TEXT_CUTTER_H
#define PARSE_TEXT_CUTTER_H

#include "parse/rules.h"
#include "parse/text/gatherer.h"

/* Start it with text_cutter_start, any number of times, from zeroed. */
typedef struct text_cutter {
    uint64_t offset; /* of the next line */
    bool is_skipping_line;
    text_line tokens;
    gatherer gatherer;
} text_cutter;

void text_cutter_start(text_cutter *self);

/* Returns the offset from which it still needs the text. */
uint64_t text_cut(void *state, const parse_rules *rules, const window *view, record_list *out);

void text_cutter_free(void *state);

#endif
