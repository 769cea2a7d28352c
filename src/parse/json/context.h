/* Where a JSON value stands: on which line, and within which objects. Their members, and its own,
 * become the fields of the records in it. */
#ifndef PARSE_JSON_CONTEXT_H
#define PARSE_JSON_CONTEXT_H

#include "parse/json/classify.h"
#include "parse/record.h"
#include "parse/rules.h"

/* Counts lines between places in a text. */
typedef struct line_counter {
    const kernel *kernel; /* NULL if all is on one line */
    const char *at;
    uint64_t line;
} line_counter;

uint64_t json_line_at(line_counter *self, const char *at);

/* What the objects round a value give to the records in it. */
typedef struct json_scope {
    const struct json_scope *outer;
    const json_node *object;
    const json_node *id; /* the nearest, or NULL */
    field_list *fields;
} json_scope;

typedef struct json_context {
    const parse_rules *rules;
    record_list *out;
    line_counter *lines;
    const char *limit;       /* how far its text may be read beyond it */
    bool is_among_records;   /* in a list that holds some, or after one at the top level */
    bool is_under_names;     /* in an object with a list of strings, which may be a header */
    bool is_in_field;        /* of a record or a table that was too large to hold */
    const json_scope *scope; /* or NULL */
} json_context;

/* Puts `object` round the values that follow, if it has anything to give them. */
void json_enter_scope(json_context *context, const json_node *object);

static inline field_list *json_outer_fields(const json_context *context)
{
    return context->scope ? context->scope->fields : NULL;
}

/* These three list only the fields that the rules want. */

/* `list` has room for it, or is NULL. */
void json_list_field(const json_context *context, span key_text, const json_node *value,
                     field_list *list);

/* The members that have none of the facts `left_out`, and behind them `outer`. */
field_list *json_list_members(const json_context *context, const json_node *object,
                              unsigned left_out, field_list *outer);

/* A value's members, and behind them those of the `input` that was read in its place, if any. */
field_list *json_list_inputs(const json_context *context, const json_node *value);

#endif
