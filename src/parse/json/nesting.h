/* All that is known of a JSON text at some place in it: the scopes around that place, and the rows
 * so far. */
#ifndef PARSE_JSON_NESTING_H
#define PARSE_JSON_NESTING_H

#include "parse/json/rows.h"
#include "parse/json/scope.h"
#include "parse/rules.h"

#define NEEDS_KEYS "; one is an object with the keys root and x, or those that --field names"

#define CAUSE_TOO_DEEP "the JSON is nested deeper than 256"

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

static inline size_t depth_of(const json_records *self)
{
    return self->scopes.length / sizeof(scope);
}

static inline scope *scope_at(const json_records *self, size_t index)
{
    return (scope *)self->scopes.bytes + index;
}

/* The scope so many levels out from the innermost, or NULL. */
static inline scope *outward(const json_records *self, size_t levels)
{
    return self->scopes.length > levels * sizeof(scope)
               ? (scope *)(self->scopes.bytes + self->scopes.length) - 1 - levels
               : NULL;
}

static inline bool is_too_long(const json_records *self, uint64_t start, uint64_t end)
{
    return end - start > self->rules->max_record;
}

/* Whether all of a scope's text up to `end` is kept in view, as the source of a record. One that
 * holds records is let go unless it is small, or may yet lend its fields to the only one. */
static inline bool holds_source(const json_records *self, const scope *open, uint64_t end)
{
    enum { SMALL_OBJECT = 1 << 20 };
    return self->rules->keeps_origins && !is_too_long(self, open->start, end) &&
           open->start >= self->store.view->offset &&
           (!(open->holds_record || open->holds_triple) ||
            (open->holds_one_directly && self->rows.is_holding) ||
            (open->kind == JSON_OBJECT && end - open->start <= SMALL_OBJECT));
}

static inline span source_of(const json_records *self, const scope *open, uint64_t end)
{
    return holds_source(self, open, end) ? window_span(self->store.view, (extent){open->start, end})
                                         : (span){0};
}

#endif
