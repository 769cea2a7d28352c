/* Solves a test that is held in memory. */
#ifndef JUDGE_TEST_TEXT_H
#define JUDGE_TEST_TEXT_H

#include "audit/mistakes.h"
#include "base/buffer.h"
#include "judge/kit/style.h"
#include "judge/kit/validator.h"

/* Set the first two; `answers` is appended to. */
typedef struct test_study {
    answer_style style;
    bool tries_mistakes;
    buffer answers;
    mistake_set caught;
    test_limits reached; /* the least under which it is valid */
} test_study;

bool test_text_study(span test, test_study *study, failure *why);

#endif
