/* The characters of written text: which are markup, which make a word, and which a sign. */
#ifndef PARSE_MARKUP_H
#define PARSE_MARKUP_H

#include "base/span.h"

/* The length of the blank, emphasis, HTML tag or the like at `at`, or 0. Never a line end. */
size_t markup_length(const char *at, const char *end);

const char *skip_markup(const char *at, const char *end);

/* The word or number that starts at `at`, which may be empty. */
span word_at(const char *at, const char *end);

/* Steps over the = or : that makes a word a name, if there is one at `at`. */
const char *skip_sign(const char *at, const char *end);

bool is_equals_sign(span sign);

#endif
