/* A test in the `edges` format that is held in memory. Each function fails as edge_test_read. */
#ifndef JUDGE_TEST_TEXT_H
#define JUDGE_TEST_TEXT_H

#include "base/buffer.h"
#include "base/failure.h"
#include "game/outcome.h"

/* Appends the answers, in the `move` style. */
bool test_text_answer(span test, buffer *to, failure *why);

/* Solves the case that has the most nodes. */
bool test_text_play_largest(span test, outcome *game, failure *why);

#endif
