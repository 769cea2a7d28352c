/* Splits a line of the text format into tokens. Markup and punctuation give none. */
#ifndef PARSE_TEXT_LEXER_H
#define PARSE_TEXT_LEXER_H

#include "parse/kernel.h"
#include "parse/text/token.h"

/* Reads from `at` to the end of the line. `tree_is_named` says that the line before ended in
 * "root =". Without memory, the tokens' buffer has failed. */
void text_lex(const kernel *with, const char *at, const char *end, bool tree_is_named,
              text_line *line);

#endif
