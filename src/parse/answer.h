/* The answer that a record carries. */
#ifndef PARSE_ANSWER_H
#define PARSE_ANSWER_H

#include "parse/keys.h"

typedef enum answer { ANSWER_NONE, ANSWER_FALSE, ANSWER_TRUE, ANSWER_UNREADABLE } answer;

/* Reads true or false, YES or NO, 1 or 0, in any case. Blank and null are no answer. */
answer answer_parse(span text);

/* The same for the four words alone; any other text is no answer. */
answer answer_of_word(span word);

/* One of those words, or 1 or 0. */
static inline bool is_verdict_like(span text)
{
    return text.length == 1 ? *text.at == '0' || *text.at == '1'
                            : answer_of_word(text) != ANSWER_NONE;
}

/* Whether a 1 or 0 under this name is likely to be a verdict. */
bool is_named_like_answer(span name);

static inline bool could_be_answer(span name, span text)
{
    return is_verdict_like(text) && (text.length > 1 || is_named_like_answer(name));
}

/* The key of the most trusted answer in `fields` that is not blank, or KEY_OTHER. */
key best_answer(const span fields[KEY_COUNT]);

static inline answer answer_of(bool verdict)
{
    return verdict ? ANSWER_TRUE : ANSWER_FALSE;
}

static inline bool is_verdict(answer given)
{
    return given == ANSWER_TRUE || given == ANSWER_FALSE;
}

#endif
