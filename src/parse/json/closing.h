/* Decides which rows a list or an object gives, once it has closed.
 *
 * An object with a tree is a record, and so is a list [tree, n, x] outside all records. One that
 * only resembles a record, or that stands among records in a list, gets a row too, unless it holds
 * a record or lies inside one. */
#ifndef PARSE_JSON_CLOSING_H
#define PARSE_JSON_CLOSING_H

#include "parse/json/nesting.h"

/* `closed` has just left the scopes, and `owner` is the innermost, or NULL. */
void json_add_rows(json_records *self, scope *closed, scope *owner, uint64_t end);

/* For a string under this key that seems to hold cases. */
const char *cause_for_suspect(const json_records *self, span name);

#endif
