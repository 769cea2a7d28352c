/* An open list or object, and what it has shown so far. */
#ifndef PARSE_JSON_SCOPE_H
#define PARSE_JSON_SCOPE_H

#include "parse/json/fields.h"

typedef struct scope {
    json_kind kind;
    unsigned role;      /* what it is to the scope around it: a key, or a part of a table */
    unsigned next_role; /* what its next value is to it */
    uint64_t start;
    uint64_t line;
    uint64_t values;
    uint64_t doubt_mark;
    size_t names_mark;  /* in the names of verdicts */
    bool is_positional; /* a list of the tree, n and x */
    bool is_in_table;   /* under `data`, whose columns have names */
    bool has_other_list;
    bool holds_record;
    bool holds_triple; /* a list [tree, n, x] within an object, whose row waits as a doubt */
    bool holds_unanswered;
    bool has_verdict;        /* among a list's values */
    bool has_names;          /* a list of strings, or an object with one: it may be a header */
    bool holds_one_directly; /* which is the held record */
    bool is_too_deep;
    bool has_data_first;    /* a list named data, before any columns */
    uint8_t name_length;    /* of the key of its next value, unless that is ours */
    uint8_t suspect_length; /* of a key whose string seems to hold a case */

    /* Opening a scope does not clear all of these. */
    field_set own;
    field_set inner; /* from its `input` or `args` */
    char name[LONGEST_KEY];
    char suspect[LONGEST_KEY];
} scope;

static inline bool is_input_role(unsigned role)
{
    return role == KEY_INPUT || role == KEY_ARGS;
}

/* Says which key the next value is under. */
void scope_name_next(scope *self, key_match match, span name);

/* Notes that the next value has come, and returns its role. */
unsigned scope_take_role(scope *self);

/* Gives it a value that has just ended, and that is so like a record's tree or input. `fields` are
 * the value's own, if it is a list or an object. */
void scope_take_value(scope *self, unsigned role, json_value value, likeness like,
                      const field_set *fields);

/* Joins an object's fields with those of its `input`, unless it has a tree of its own. Without a
 * store, their text is not compared. */
void scope_join_fields(scope *self, const field_store *store);

#endif
