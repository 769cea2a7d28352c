/* Cuts what people copy from LeetCode, and from their own tests, into records. This part only says
 * who reads each line: the code reader, or else the gatherer, by the grammar in facts.h. */
#ifndef PARSE_TEXT_CUTTER_H
#define PARSE_TEXT_CUTTER_H

#include "parse/code/reader.h"
#include "parse/text/comments.h"
#include "parse/text/gatherer.h"

/* Start it with text_cutter_start, any number of times, from zeroed. */
typedef struct text_cutter {
    uint64_t offset;  /* of the next line */
    uint64_t read_to; /* lines before this are being read for the second time, as code */
    bool is_skipping_line;
    comment_state comments;
    comment_state comments_at_draft; /* before its first line */
    bool is_in_code[2];              /* the second is for lines that are commented out */
    gatherer gatherer;
    bool starts_afresh; /* these two are about a scout's first line */
    bool starts_with_row;

    text_line line;
    code_reader code;
} text_cutter;

void text_cutter_start(text_cutter *self, const parse_rules *rules);

/* Returns the offset from which it still needs the text. */
uint64_t text_cut(void *state, const window *view, record_list *out);

void text_cutter_free(void *state);

#endif
