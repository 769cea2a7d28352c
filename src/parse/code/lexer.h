/* Splits a line of source code into tokens, by what the usual languages have in common. */
#ifndef PARSE_CODE_LEXER_H
#define PARSE_CODE_LEXER_H

#include "parse/array.h"

typedef enum code_kind {
    CODE_END, /* of the line */
    CODE_WORD,
    CODE_MEMBER, /* the rest of a path, as in the b.c of a.b.c, a::b::c or f()->b.c */
    CODE_INTEGER,
    CODE_STRING,  /* its text is the inside */
    CODE_ENTRIES, /* all that stands between two brackets, if it is a flat list */
    CODE_OPEN,
    CODE_CLOSE,
    CODE_COMMA,
    CODE_SEMICOLON,
    CODE_ASSIGN,
    CODE_COLON,
    CODE_EQUAL,
    CODE_UNEQUAL,
    CODE_NOT,
    CODE_ARROW,
    CODE_OPERATOR /* any other */
} code_kind;

typedef struct code_token {
    code_kind kind;
    bool is_glued; /* no blank stands before it */
    span text;
} code_token;

typedef struct code_lexer {
    const parse_rules *rules;
    const char *at;
    const char *end;
    code_token last;
    entries_survey entries; /* of the last CODE_ENTRIES */
    span comment;           /* the last that it passed, with its opening mark */
} code_lexer;

static inline code_lexer code_lexer_of(const parse_rules *rules, span line)
{
    return (code_lexer){rules, line.at, span_end(line), .last = {CODE_END, false, {line.at, 0}}};
}

code_token code_next(code_lexer *self);

/* Whether it changes the name beside it, as += and ++ do. */
bool is_update(code_token token);

/* The 3 of 3L or 3_i32. */
span without_suffix(span number);

#endif
