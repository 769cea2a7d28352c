/* Splits a line of the text format into tokens, as a function of its bytes alone. Markup and
 * punctuation give none. */
#ifndef PARSE_TEXT_LEXER_H
#define PARSE_TEXT_LEXER_H

#include "base/buffer.h"
#include "parse/kernel.h"
#include "parse/keys.h"

typedef enum token_kind {
    TOKEN_LIST,
    TOKEN_OPEN_LIST,   /* the line ends before its closing bracket */
    TOKEN_BROKEN_LIST, /* entries with a bracket missing or misplaced */
    TOKEN_NUMBER,
    TOKEN_NULL,
    TOKEN_VERDICT,
    TOKEN_WORD,
    TOKEN_NAME,   /* with its sign, as in "root =" or "Output:"; or ours, and alone on its line */
    TOKEN_REMARK, /* # or //, after something else on the line; or ( after a value */
} token_kind;

typedef struct token {
    token_kind kind;
    key key;        /* of a name */
    bool assigns;   /* a name whose sign is = */
    char delimiter; /* the comma, semicolon, bar or tab before it, or NUL */
    span text;
} token;

static inline bool is_list_token(const token *each)
{
    return each->kind <= TOKEN_BROKEN_LIST;
}

/* Appends the tokens of `line`, which has no line end. Without memory, `tokens` has failed. */
void text_lex(const kernel *with, span line, buffer *tokens);

#endif
