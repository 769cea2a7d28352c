/* Decides whether a test obeys the problem's rules, to the byte. */
#ifndef JUDGE_KIT_VALIDATOR_H
#define JUDGE_KIT_VALIDATOR_H

#include <stdint.h>
#include <stdio.h>

#include "base/failure.h"

#define NO_LIMIT UINT64_MAX

typedef struct test_limits {
    uint64_t max_n;
    uint64_t max_cases;
    uint64_t max_total_n;
} test_limits;

/* For a test that breaks a rule, these leave a FAILURE_DAMAGE that names the line and the rule.
 * Memory follows the largest case that is really there, whatever the test claims. */

/* A line T, then T cases as lists of edges. */
bool validate_edges(FILE *test, const test_limits *limits, failure *why);

/* Three lines a case: a level-order array as LeetCode prints it, n and x. */
bool validate_text(FILE *test, const test_limits *limits, failure *why);

#endif
