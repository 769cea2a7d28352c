/* The facts of one line of the text format. */
#ifndef PARSE_TEXT_LINE_H
#define PARSE_TEXT_LINE_H

#include "parse/answer.h"
#include "parse/text/lexer.h"

typedef enum fact_kind {
    FACT_BLANK,    /* the line is empty */
    FACT_INPUT,    /* a record starts here */
    FACT_OWN_TREE, /* this line has a tree, and gives no field to an earlier one */
    FACT_LIST,     /* without a name */
    FACT_TREE,
    FACT_FIELD,   /* n, x or another argument, as its key says */
    FACT_NUMBER,  /* without a name */
    FACT_VERDICT, /* without a lead-in */
    FACT_ANSWER,
    FACT_DOUBT,
    FACT_CELL, /* one too many for a record by position */
    FACT_KINDS
} fact_kind;

typedef struct fact {
    fact_kind kind;
    key key;         /* of its name, else KEY_OTHER */
    token_kind form; /* of its value */
    span name;       /* only if it is not ours */
    span value;      /* no text if it is still to come */
} fact;

/* How a line would fit in a table. */
typedef struct line_cells {
    size_t count;
    char delimiter;     /* NUL for spaces */
    bool has_our_names; /* so that it heads a row that is one cell wider too */
} line_cells;

/* A zeroed one may be read into, any number of times, and then freed. */
typedef struct text_line {
    const char *end;
    bool is_usual;    /* blank, or nothing but values that are spelled the usual way */
    bool is_prose;    /* it may still have facts: a lead-in, or a doubt */
    bool has_rest;    /* words follow its lead-in's value */
    bool starts_item; /* of a list in YAML */
    bool is_indented;
    bool is_markup;          /* a fence or a rule, with no token at all */
    bool is_bindings;        /* all its facts are NAME = VALUE, as they could be in code */
    bool is_surely_data;     /* it starts with a list or "Input:", or has a record set by spaces */
    bool starts_with_fields; /* a lead-in, or names among which is x */
    span lone_word;          /* if that is all that it has */
    line_cells header;       /* if it could head a table whose columns are not tree, n and x */
    line_cells row;          /* if it has a list without a name */

    buffer facts;
    buffer tokens;
} text_line;

static inline size_t fact_count(const text_line *line)
{
    return line->facts.length / sizeof(fact);
}

static inline const fact *fact_at(const text_line *line, size_t index)
{
    return (const fact *)line->facts.bytes + index;
}

static inline void add_fact(text_line *self, fact made)
{
    fact *added = buffer_push(&self->facts, sizeof *added);
    if (added)
        *added = made;
}

#endif
