/* A test in the `edges` format that is held in memory. Each function fails as edge_test_read. */
#ifndef JUDGE_TEST_TEXT_H
#define JUDGE_TEST_TEXT_H

#include "base/buffer.h"
#include "game/outcome.h"
#include "judge/kit/validator.h"

bool test_text_validate(span test, const test_limits *limits, failure *why);

/* Appends the answers, in the `move` style. */
bool test_text_answer(span test, buffer *to, failure *why);

/* Solves a test of one case. */
bool test_text_play(span test, outcome *game, failure *why);

#endif
