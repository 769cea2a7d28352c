/* Says which rows a JSON value gives.
 *
 *   - A record is an object with a tree, or with an `input` that has one; or a list [tree, n, x]
 *     outside all records. Rows come in the order in which records close.
 *   - A table is an object whose tree or input is a column; or `inputs` beside `outputs`; or
 *     `columns` beside `data`.
 *   - A record has the id and the other fields of the objects round it, but for those that hold
 *     rows. An object whose only record is the value of one of its keys lends it its answer too.
 *   - What resembles a record, or stands among records in a list, gets a row unless it holds one or
 *     lies inside one. An object with x and an answer does even there, and so does an answer beside
 *     records that have none.
 *
 * classify.h finds what each value is and holds. This adds the rows, and enters only the values
 * that hold something. */
#ifndef PARSE_JSON_RECORDS_H
#define PARSE_JSON_RECORDS_H

#include "parse/json/classify.h"
#include "parse/record.h"
#include "parse/rules.h"

#define NEEDS_KEYS "; one is an object with the keys root and x, or those that --field names"
#define CAUSE_AMONG_RECORDS "this stands among records, but holds none" NEEDS_KEYS
#define CAUSE_LOOSE_ANSWER \
    "this answer stands beside records and not in one; give each record its own"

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

/* Where a value stands. */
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

/* For a value that gives no row. It has the fields of any object, and its keys follow `cause`. */
record json_problem_of(const json_context *context, const json_node *value, const char *cause);

/* For a value that is closed and classified. */
void json_add_rows(const json_context *context, json_node *value);

/* The id of the outermost record in an open value, or no text. */
span json_open_id(const own_names *names, const json_node *value, arena *memory);

#endif
