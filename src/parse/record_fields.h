/* A record's keys or columns, whatever its format: what --keep and --by look a name up in, and what
 * `convert` carries. A reader lists only those that the rules want. */
#ifndef PARSE_RECORD_FIELDS_H
#define PARSE_RECORD_FIELDS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "parse/rules.h"

typedef struct field_value {
    span text;    /* no text if there is no such field */
    bool is_json; /* as it is written, perhaps in Python's way; else it is a cell's plain text */
} field_value;

/* What a reader has already found within a value. */
typedef struct found_value {
    const char *path; /* the rest of a name in the rules, by its address; NULL ends a list */
    span text;
} found_value;

typedef struct record_field {
    span name; /* with its escapes undone */
    field_value value;
    bool is_read;             /* as a part of the case, or as records of their own */
    const found_value *found; /* or NULL */
} record_field;

/* The fields of one object or row, and after them those of the objects round it. Records share
 * those. */
typedef struct field_list {
    struct field_list *outer;
    bool is_outer;
    size_t count;
    record_field of[];
} field_list;

static inline bool rules_want_fields(const parse_rules *rules)
{
    return rules->kept || rules->lists_all_fields || rules->names.has_paths;
}

/* Whether a path of --field starts with this key. */
bool field_is_in_role_path(const parse_rules *rules, span name);

/* Whether that or a kept name does, or all fields are wanted. */
bool field_is_wanted(const parse_rules *rules, span name);

/* An empty list with room for so many fields, or NULL without memory. */
field_list *field_list_new(size_t room, field_list *outer, arena *memory);

/* Puts `outer` behind the last of the lists of `inner`. Either may be NULL. */
field_list *field_list_join(field_list *inner, field_list *outer);

/* A cell or a string may hold an object as text, as data frames export one. Returns that text, or
 * else the value as it is. */
field_value field_value_opened(field_value value, arena *memory);

/* The value at `path` within the field's, which is open, and within its text. */
field_value field_find_within(const record_field *field, span path, arena *scratch);

/* The value at `path` in one list. It may lie in `memory`. */
field_value field_list_find(const field_list *list, span path, arena *memory, arena *scratch);

/* Appends UTF-8, as a cell has it: a string is its text, null is nothing, and any other value is
 * compact JSON. */
void field_value_append_text(field_value value, arena *scratch, buffer *to);

/* Whether that would be blank. */
bool field_value_is_blank(field_value value);

void field_value_append_json(field_value value, arena *scratch, buffer *to);

#endif
