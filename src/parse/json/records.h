/* Decides which values of a JSON text are records, as the walker tells it what opens and closes.
 *
 * An object with a tree is a record, and so is a list [tree, n, x] outside all records. Each gets
 * its row when it closes. One that only resembles a record, or that stands among records in a list,
 * gets a row too, unless it holds a record or lies inside one. */
#ifndef PARSE_JSON_RECORDS_H
#define PARSE_JSON_RECORDS_H

#include "parse/json/rows.h"
#include "parse/json/scope.h"
#include "parse/rules.h"

#define NEEDS_KEYS "; one is an object with the keys root and x, or those that --field names"

/* Zeroed once, and then started for each text. */
typedef struct json_records {
    const parse_rules *rules;
    size_t open_objects;
    bool has_had_record;
    key held_rank; /* of the held record's answer */

    /* From here on, the memory serves one text after another. */
    field_store store;
    json_rows rows;
    buffer scopes;
    buffer verdict_names; /* the unknown keys of open objects that have true or false under them */
} json_records;

/* What the walker noticed in a string, which may be too long to keep. */
typedef struct string_signs {
    bool starts_array;
    bool holds_case;
} string_signs;

void json_records_start(json_records *self, const parse_rules *rules);

/* For each walk. */
void json_records_resume(json_records *self, const window *view, record_list *out);

static inline const scope *json_records_innermost(const json_records *self)
{
    return self->scopes.length > 0 ? (const scope *)(self->scopes.bytes + self->scopes.length) - 1
                                   : NULL;
}

/* What the next value is to the innermost object or list. */
static inline key json_records_role(const json_records *self)
{
    const scope *owner = json_records_innermost(self);
    return owner && owner->next_role < KEY_OTHER ? (key)owner->next_role : KEY_OTHER;
}

/* Whether the innermost list has turned out to be a tree, whose inside does not matter here. */
static inline bool json_records_is_in_tree(const json_records *self)
{
    const scope *owner = json_records_innermost(self);
    return owner && owner->kind == JSON_LIST && owner->role == KEY_TREE;
}

/* Whether no record is under way. */
bool json_records_is_between(const json_records *self);

void json_records_name(json_records *self, span name);
void json_records_open(json_records *self, json_kind kind, uint64_t start, uint64_t line);
void json_records_scalar(json_records *self, json_value value, string_signs signs);
void json_records_close(json_records *self, uint64_t end);
void json_records_too_deep(json_records *self, uint64_t line);

/* Before the text moves on. Returns the first offset that is still needed, at most `offset`. */
uint64_t json_records_pause(json_records *self, uint64_t offset);

/* After bad syntax that leaves all open objects unfinished: adds the one row for it. */
void json_records_abandon(json_records *self, record row, uint64_t offset);

bool json_records_failed(const json_records *self);
void json_records_free(json_records *self);

#endif
