#ifndef JUDGE_TEXT_VALIDATOR_H
#define JUDGE_TEXT_VALIDATOR_H

#include "judge/kit/validator.h"

/* As validate_edges, for three lines a case: a level-order array as LeetCode prints it, n and x. */
bool validate_text(FILE *test, const test_limits *limits, failure *why);

#endif
