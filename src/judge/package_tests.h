/* The tests of a package, in the `edges` format. Each secret one is what a line of `gen` writes,
 * with the first seed at which it catches the mistakes that it is there for. */
#ifndef JUDGE_PACKAGE_TESTS_H
#define JUDGE_PACKAGE_TESTS_H

#include "base/buffer.h"
#include "judge/package_options.h"

typedef struct package_test {
    const char *path; /* below data/, without an ending */
    span text;
    span answers;
    span command; /* of the shell, which prints it; none for a sample */
    size_t group; /* 0 for a sample, and then from 1 */
} package_test;

/* Limits under which tests can be made: an even `max_n` is rounded down, and the sum of n is raised
 * if it does not allow one such tree. No test has more cases or nodes than these say. */
test_limits package_limits(uint64_t max_n, uint64_t max_cases, uint64_t max_total_n);

uint64_t cases_that_fit(const test_limits *limits, uint64_t n);

/* The folder of a subtask, from 0, below data/. */
typedef struct group_name {
    char text[32];
} group_name;

group_name package_group(size_t number);

/* Gives each test to `take`, the samples first. They depend on the options alone. */
bool package_tests_make(const package_options *options,
                        bool (*take)(void *context, const package_test *test, failure *why),
                        void *context, failure *why);

#endif
