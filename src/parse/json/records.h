/* Follows what the walker sees open and close, and gathers the fields of each object and list. */
#ifndef PARSE_JSON_RECORDS_H
#define PARSE_JSON_RECORDS_H

#include "parse/json/nesting.h"

/* What the walker noticed in a string, which may be too long to keep. */
typedef struct string_signs {
    bool starts_array;
    bool holds_case;
} string_signs;

void json_records_start(json_records *self, const parse_rules *rules);

/* For each walk. */
void json_records_resume(json_records *self, const window *view, record_list *out);

/* What the next value is to the innermost object or list. */
static inline key json_records_role(const json_records *self)
{
    const scope *owner = outward(self, 0);
    return owner && owner->next_role < KEY_OTHER ? (key)owner->next_role : KEY_OTHER;
}

/* Whether the innermost list has turned out to be a tree, whose inside does not matter here. */
static inline bool json_records_is_in_tree(const json_records *self)
{
    const scope *owner = outward(self, 0);
    return owner && owner->kind == JSON_LIST && owner->role == KEY_TREE;
}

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
