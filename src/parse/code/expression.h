/* Finds the value of terms that hold no bracket and no comma. */
#ifndef PARSE_CODE_EXPRESSION_H
#define PARSE_CODE_EXPRESSION_H

#include "parse/code/names.h"

/* What the code has shown so far. */
typedef struct code_context {
    ledger ledger;
    names names;
    uint64_t line;
    mentions on_line;     /* for a comment at its end */
    uint64_t case_callee; /* the hash of the function that the last case called */
    buffer id;            /* the last value that stood under the key id */
} code_context;

/* A word's value, or the word itself if it has none. */
term resolve(code_context *self, const term *each);

/* Knows a value alone, behind a type or `new`, negated, or compared with a verdict. All else is
 * unknown. */
term evaluate(code_context *self, terms run);

/* A verdict, or the 0 or 1 that stands for one; else no answer. */
answer verdict_of(const term *value);

/* Says that `result`, as it is negated or compared, has the value `verdict`. */
void claim_verdict(code_context *self, const term *result, answer verdict, claim_rank rank);

/* An assertion about the game that has no case in it may still be about one nearby. */
void note_blind_assertion(code_context *self, mentions seen);

/* Where a case and a verdict have met and no listed shape has joined them: a verdict under an
 * answer's name is the case's, and any other is loose. */
void settle_mentions(code_context *self, mentions *seen);

#endif
