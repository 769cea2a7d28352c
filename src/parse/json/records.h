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

#include "parse/json/context.h"

#define NEEDS_KEYS "; one is an object with the keys root and x, or those that --field names"
#define CAUSE_AMONG_RECORDS "this stands among records, but holds none" NEEDS_KEYS
#define CAUSE_LOOSE_ANSWER \
    "this answer stands beside records and not in one; give each record its own"

/* For a value that gives no row. It has the fields of any object, and its keys follow `cause`. */
record json_problem_of(const json_context *context, const json_node *value, const char *cause);

/* For a value that is closed and classified. */
void json_add_rows(const json_context *context, json_node *value);

/* The id of the outermost record in an open value, or no text. */
span json_open_id(const own_names *names, const json_node *value, arena *memory);

#endif
