/* Reads what an assertion in a test's source code claims about the call inside it. */
#ifndef PARSE_TEXT_ASSERTION_H
#define PARSE_TEXT_ASSERTION_H

#include "parse/answer.h"
#include "parse/text/token.h"

typedef struct claim {
    answer verdict;  /* none if it compares with something that is no literal */
    bool is_negated; /* for a comparison that may still come, on a later line */
} claim;

/* Whether `word` starts an assertion: assert, assertEquals, EXPECT_TRUE, expect( and the like. */
bool is_assertion_word(span word, const char *end);

/* Reads from the TOKEN_ASSERT at `index` up to the next one, a comment or the end of the line. */
claim read_claim(const text_line *line, size_t index);

#endif
