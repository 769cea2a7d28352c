/* The vocabulary of the text format: what is a word, what is markup, and which words are ours. */
#ifndef PARSE_TEXT_WORDS_H
#define PARSE_TEXT_WORDS_H

#include "parse/text/token.h"

/* The length of the blank, emphasis, HTML tag or the like at `at`, or 0. Never a line end. */
size_t markup_length(const char *at, const char *end);

const char *skip_markup(const char *at, const char *end);

/* The word or number that starts at `at`, which may be empty. */
span word_at(const char *at, const char *end);

/* What a word means, given what follows it; TOKEN_WORD if nothing. *next is set to where reading
 * goes on, which may be past an equals sign or the rest of a label. */
token_kind classify_word(span word, const char *end, const char **next);

/* A word such as "Sample" or "int", which may stand before a label or a name and adds nothing. */
bool is_filler(span word);

#endif
