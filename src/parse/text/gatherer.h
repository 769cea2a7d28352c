/* Decides which record and which field each token of a line of data belongs to. */
#ifndef PARSE_TEXT_GATHERER_H
#define PARSE_TEXT_GATHERER_H

#include "parse/text/draft.h"
#include "parse/text/token.h"

typedef struct gatherer {
    const window *view; /* these three are set for each cut */
    record_list *out;
    uint64_t max_record;

    uint64_t line;
    text_draft draft;
    text_field awaited;         /* named, with its value still to come */
    answer_rank awaited_answer; /* likewise */
    uint64_t label_line;
    text_answer early;   /* stood before the next record, on its line or in an open assertion */
    uint64_t stray_line; /* from 1: an answer had no record before it */
    char array_closer;   /* while an array goes on over lines; else 0 */

    /* About the current line. */
    bool is_commented;
    bool takes_numbers; /* no word has come between the record and here */
    bool has_named;
} gatherer;

/* Takes the first `count` tokens of the line. */
void gather_tokens(gatherer *self, const text_line *line, size_t count);

void gather_array(gatherer *self, token_kind kind, span text);
void gather_answer(gatherer *self, answer_rank rank, span text, bool is_negated);
void gather_finish(gatherer *self);

/* Whether a record ended on this line or the one before, so that an answer may stand here. */
static inline bool follows_record(const gatherer *self)
{
    return self->draft.exists && !self->draft.fields_ended &&
           self->draft.last_line + 1 >= self->line;
}

#endif
