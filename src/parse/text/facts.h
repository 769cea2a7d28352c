/* The grammar of the text format: what one line says, as a function of its bytes alone.
 *
 *     line    = { field | answer | "Input" sign | value | words } [ remark ]
 *     field   = name sign [ words ] [ value ]        root = build([1,2,3])     n: 3
 *     answer  = label sign [ value ]                 Output: true
 *     value   = list | number | verdict
 *     sign    = "=" | ":"
 *
 * A value that is missing at the end of a line may stand on the next. Values without a name go by
 * position. Words are prose, and these rules say what else is:
 *
 *   - A line with words and no list, but for a label that starts it.
 *   - A list of fewer than three entries among words, with no n or x beside it.
 *   - A number among words. After a list without a name it may be a table's cell, and spoils it.
 *
 * A verdict in prose is a doubt, which gets a row if a record just before it has no answer. */
#ifndef PARSE_TEXT_FACTS_H
#define PARSE_TEXT_FACTS_H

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
    FACT_VERDICT, /* without a label */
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
    bool is_prose;    /* it may still have facts: a label, or a doubt */
    bool has_rest;    /* words follow its label's value */
    bool starts_item; /* of a list in YAML */
    bool is_indented;
    bool is_markup;          /* a fence or a rule, with no token at all */
    bool is_bindings;        /* all its facts are NAME = VALUE, as they could be in code */
    bool is_surely_data;     /* it starts with a list or "Input:", or has a record set by spaces */
    bool starts_with_fields; /* a label, or names among which is x */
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

/* Reads from `at` to the end of its line, which is at most `end`. */
void text_line_read(text_line *self, const kernel *with, const char *at, const char *end);

static inline bool text_line_failed(const text_line *self)
{
    return self->facts.failed || self->tokens.failed;
}

void text_line_free(text_line *self);

#endif
