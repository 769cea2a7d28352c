/* The answer that a record carries. */
#ifndef PARSE_ANSWER_H
#define PARSE_ANSWER_H

#include "base/span.h"

typedef enum answer { ANSWER_NONE, ANSWER_FALSE, ANSWER_TRUE, ANSWER_UNREADABLE } answer;

/* Reads true or false, YES or NO, 1 or 0, in any case. Blank and null are no answer. */
answer answer_parse(span text);

static inline answer answer_of(bool verdict)
{
    return verdict ? ANSWER_TRUE : ANSWER_FALSE;
}

static inline bool is_verdict(answer given)
{
    return given == ANSWER_TRUE || given == ANSWER_FALSE;
}

#endif
