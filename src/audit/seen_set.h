/* The fingerprints seen so far, in at most 33 bytes each. A zeroed set is empty.
 *
 * Ten bits of a fingerprint choose one of many small tables, which keeps 94 more. A table of
 * 12-byte slots doubles when three quarters full, so it is never less than three eighths full; and
 * while it doubles, only a thousandth of the set exists twice. With 104 bits compared, the chance
 * that any two of a billion different cases pass for the same is 1 in 4 * 10^13. */
#ifndef AUDIT_SEEN_SET_H
#define AUDIT_SEEN_SET_H

#include "base/siphash.h"
#include "parse/instance.h"

/* A hash of what makes a case the case it is: the shape, the labels and x, however spelled. */
typedef hash128 fingerprint;

/* `entries` are the instance's own, and none for an edge list. That has no left and right, so it
 * never equals an array. Returns false without memory. */
bool fingerprint_take(hash128 key, const instance *solved, span entries, arena *memory,
                      fingerprint *hash);

enum {
    SEEN_TABLES = 1024,
    SEEN_LOOK_AHEAD = 16 /* how many cases early to prefetch: enough to cover a miss to memory */
};

typedef struct seen_slot {
    uint32_t words[3]; /* the last ends in two bits of a tag, which is 0 where it is free */
} seen_slot;

typedef struct seen_table {
    seen_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
} seen_table;

typedef struct seen_set {
    seen_table tables[SEEN_TABLES];
} seen_set;

/* Starts to load what adding `hash` will touch, which in a large set is never in cache. */
void seen_set_prefetch(const seen_set *self, fingerprint hash);

/* `tag` is from 1 to 3. Sets *first_tag to the one that `hash` was first added with, or to 0 if it
 * is new. Returns false without memory, and then the set is as it was. */
bool seen_set_add(seen_set *self, fingerprint hash, unsigned tag, unsigned *first_tag);

void seen_set_free(seen_set *self);

#endif
