/* Tells code from prose by the syntax of one line. */
#ifndef PARSE_CODE_SYNTAX_H
#define PARSE_CODE_SYNTAX_H

#include "parse/code/lexer.h"

typedef enum line_syntax {
    SYNTAX_SENTENCE, /* never code */
    SYNTAX_EITHER,   /* code among code */
    SYNTAX_CODE
} line_syntax;

/* Code has a call, starts like a statement or an object, or ends in ; { or (. A sentence starts
 * with a capital and has three words in a row, or starts in another script. */
line_syntax syntax_of(const parse_rules *rules, span line);

#endif
