/* Reads a test that must be right to the byte. A broken rule is a FAILURE_DAMAGE whose message
 * names the line; any other failure says nothing about the test. */
#ifndef JUDGE_KIT_EXACT_H
#define JUDGE_KIT_EXACT_H

#include "judge/kit/scanner.h"

/* Passes the next byte if it is `wanted`. */
static inline bool scanner_accept(scanner *self, int wanted)
{
    bool matches = scanner_peek(self) == wanted;
    if (matches)
        scanner_advance(self);
    return matches;
}

static inline uint64_t scanner_line(const scanner *self)
{
    return self->lines_passed + 1;
}

/* Returns false, like `fail`. */
bool fail_rule(failure *why, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Says what stands where `wanted` should. Returns false. */
bool fail_expected(scanner *text, const char *wanted, failure *why);

/* Reads digits with no sign or leading zero, for a value from 1 to `most`. */
bool expect_number(scanner *text, const char *name, uint64_t most, uint64_t *value, failure *why);

bool expect_space(scanner *text, failure *why);
bool expect_line_end(scanner *text, failure *why);
bool expect_end_of_file(scanner *text, failure *why);

#endif
