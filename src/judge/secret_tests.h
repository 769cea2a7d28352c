/* The secret tests of a package. */
#ifndef JUDGE_SECRET_TESTS_H
#define JUDGE_SECRET_TESTS_H

#include "base/buffer.h"
#include "judge/kit/validator.h"

enum {
    LEAST_MAX_N = 5, /* in a smaller tree, a second child's region cannot win */
    DEFAULT_MAX_N = 199999,
    MOST_MAX_N = 9999999,
    SECRET_TEST_COUNT = 26
};

/* The limits of a package whose trees have up to `max_n` nodes. An even one is rounded down. */
test_limits package_limits(uint64_t max_n);

/* Tests are numbered from 0. */
const char *secret_test_name(size_t number);

/* Appends a valid test in the `edges` format, which depends on the arguments alone. */
bool secret_test_draw(size_t number, const test_limits *limits, uint64_t seed, buffer *to,
                      failure *why);

#endif
