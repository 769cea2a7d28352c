/* Decides whether a test obeys the problem's rules, to the byte. */
#ifndef JUDGE_KIT_VALIDATOR_H
#define JUDGE_KIT_VALIDATOR_H

#include "judge/kit/exact.h"
#include "judge/kit/protocol.h"

#define NO_LIMIT UINT64_MAX
#define MOST_NODES (UINT32_MAX - 2)

typedef struct test_limits {
    uint64_t max_n;
    uint64_t max_cases;
    uint64_t max_total_n;
} test_limits;

/* For a line T, then T cases as lists of edges. Fails as exact.h says. Memory follows the largest
 * case that is really there, whatever the test claims. */
bool validate_edges(FILE *test, const test_limits *limits, failure *why);

/* Checks the n of one more case, and adds it to *total_n. */
bool admit_size(const test_limits *limits, uint64_t n, uint64_t *total_n, uint64_t line,
                failure *why);

/* testlib's tools name a file for the limits that a test has reached, and expect it to exist. */
bool write_overview_log(const char *path, failure *why);

/* If the validator itself failed, the code means neither valid nor invalid. */
int validator_exit_code(protocol judge, const failure *why);

#endif
