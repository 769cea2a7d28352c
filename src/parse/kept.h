/* The keys or columns that --keep carries from a record to the output. */
#ifndef PARSE_KEPT_H
#define PARSE_KEPT_H

#include <stdint.h>

#include "base/arena.h"

enum { MOST_KEPT = 64 };

typedef struct kept_names {
    size_t count;
    span from[MOST_KEPT]; /* as records have it */
    span as[MOST_KEPT];   /* as it is written */
} kept_names;

/* A record has an array of these, one for each name. */
typedef struct kept_value {
    span text;    /* no text if the record lacks it */
    bool is_json; /* as it is written, perhaps in Python's way; else it is a cell's plain text */
} kept_value;

/* A bit for each name that a key matches. As in key_match, a loose match yields to an exact one. */
typedef struct kept_match {
    uint64_t exact;
    uint64_t loose;
} kept_match;

/* `names` may be NULL. */
kept_match kept_named(const kept_names *names, span name);

/* NULL if there are no names, or no memory. */
static inline kept_value *kept_values_new(const kept_names *names, arena *memory)
{
    return names ? arena_take_zeroed(memory, names->count, sizeof(kept_value)) : NULL;
}

void kept_offer(kept_value *values, kept_match match, span text, bool is_json);

/* Fills the gaps in `values` from `others`, and returns it. Either may be NULL. */
kept_value *kept_join(const kept_names *names, kept_value *values, kept_value *others);

#endif
