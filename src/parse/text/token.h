/* What a line of the text format is made of. */
#ifndef PARSE_TEXT_TOKEN_H
#define PARSE_TEXT_TOKEN_H

#include "base/buffer.h"
#include "parse/keys.h"

typedef enum token_kind {
    TOKEN_NAME_TREE = KEY_TREE, /* root = */
    TOKEN_NAME_N = KEY_N,
    TOKEN_NAME_X = KEY_X,
    TOKEN_ARRAY,
    TOKEN_OPEN_ARRAY,   /* the line ends before its closing bracket */
    TOKEN_BROKEN_ARRAY, /* entries with a bracket missing or misplaced */
    TOKEN_MAYBE_ARRAY,  /* such as [1], which may be a footnote; never in a finished line */
    TOKEN_NUMBER,
    TOKEN_NULL,
    TOKEN_VERDICT,
    TOKEN_INPUT,
    TOKEN_OUTPUT,
    TOKEN_EXPECTED,
    TOKEN_EQUALS,
    TOKEN_DIFFERS,
    TOKEN_ASSERT,
    TOKEN_COMMENT, /* after something else on the line */
    TOKEN_WORD
} token_kind;

typedef struct token {
    token_kind kind;
    bool follows_comma;
    span text;
} token;

typedef struct text_line {
    buffer tokens;
    size_t words;  /* with any of these and no array, the line is prose */
    size_t arrays; /* of any kind */
    const char *end;
} text_line;

static inline size_t token_count(const text_line *line)
{
    return line->tokens.length / sizeof(token);
}

static inline token *token_at(const text_line *line, size_t index)
{
    return (token *)line->tokens.bytes + index;
}

static inline bool is_array_token(token_kind kind)
{
    return kind >= TOKEN_ARRAY && kind <= TOKEN_BROKEN_ARRAY;
}

/* Whether it is the word root or tree, with no = after it. */
static inline bool is_tree_word(const token *word)
{
    return word->kind == TOKEN_WORD && key_named(word->text) == KEY_TREE;
}

#endif
