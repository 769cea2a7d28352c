/* The one view of a record's tree, whichever way it was read. */
#ifndef PARSE_INSTANCE_H
#define PARSE_INSTANCE_H

#include "game/edge_tree.h"
#include "game/tree.h"
#include "parse/kernel.h"

typedef enum instance_kind {
    INSTANCE_SCANNED,   /* a shape, with its labels still in the text */
    INSTANCE_CONVERTED, /* a shape and its labels */
    INSTANCE_EDGES
} instance_kind;

typedef struct instance {
    instance_kind kind;
    scanned_array array;    /* for both kinds of array, `shape` is the tree in level order */
    bool is_copy;           /* the text of a scanned one lasts only as long as its shape */
    const int64_t *labels;  /* of an array, in level order; NULL until they are converted */
    uint64_t x_slot;        /* of an array, once it is played */
    uint64_t written_slots; /* entries of the array as it was written, missing ones too */
    const kernel *kernel;
    edge_tree edges;
    span edge_lines; /* as they were written */
    int64_t x;
} instance;

/* Completes an instance whose `array` a kernel has just scanned. */
static inline void instance_adopt_scan(instance *self, const kernel *with)
{
    self->kind = INSTANCE_SCANNED;
    self->labels = NULL;
    self->written_slots = self->array.shape.slots;
    self->kernel = with;
}

/* The slow part of instance_scan. */
const char *instance_scan_copy(instance *self, const kernel *with, text_index *known,
                               const char *at, const char *closer, const char *limit,
                               arena *memory);

/* Has the kernel scan an array from just after its `[`, or else a copy of it in the usual spelling.
 * `closer` is its closing bracket, or NULL if that is yet to be found on this line. Returns where
 * the array ends, or NULL if it is one for the general parser. */
static inline const char *instance_scan(instance *self, const kernel *with, text_index *known,
                                        const char *at, const char *closer, const char *limit,
                                        arena *memory)
{
    if (UNLIKELY(known->wants_copy || !with->scan(known, at, limit, memory, &self->array)))
        return instance_scan_copy(self, with, known, at, closer, limit, memory);
    self->is_copy = false;
    return self->array.end + 1;
}

/* As instance_play, for a scanned one that its kernel has played already. */
static inline unsigned instance_adopt_play(instance *self, const array_game *played, outcome *game)
{
    self->x = played->x;
    self->x_slot = played->x_slot;
    *game = played->solved;
    return played->matches;
}

/* Counts the nodes labelled x, up to two. If there is one, solves. */
unsigned instance_play(instance *self, int64_t x, outcome *game);

/* An array's labels in level order, or NULL without memory. */
const int64_t *instance_labels(instance *self, arena *memory);

/* Spells out an instance that was played, and finds x's node. Returns false without memory. */
bool instance_expand(instance *self, arena *memory, tree *expanded, uint32_t *x_node);

/* Likewise, the further columns. */
bool instance_measure(instance *self, arena *memory, tree_measures *measures);

/* Likewise, the column `shape_hash`. */
bool instance_hash_shape(instance *self, arena *memory, uint64_t *hash);

/* An array's entries in their plainest spelling, as in "1,null,2": in level order, with no space
 * and no missing child at the end. Most arrays are written so, and then this is their own text.
 * Else it is in `memory`. No text for an edge list, or without memory. */
span instance_entries(const instance *parsed, arena *memory);

typedef struct written_edge {
    uint32_t ends[2];
} written_edge;

/* The n - 1 edges of an edge list that was read from text, as they stand there. NULL without
 * memory. */
const written_edge *instance_written_edges(const instance *parsed, arena *memory);

#endif
