/* The ways in which an array can encode a tree, each brought to the one shape that is solved. */
#ifndef GAME_LAYOUT_H
#define GAME_LAYOUT_H

#include "base/arena.h"
#include "game/level_bits.h"

typedef enum layout { LAYOUT_LEVEL, LAYOUT_HEAP, LAYOUT_FILLED, LAYOUT_PREORDER } layout;

/* An array as it was written. */
typedef struct label_array {
    level_bits present; /* only `words`, `slots` and `nodes` are set */
    int64_t *labels;    /* of the entries that are present */
} label_array;

/* Makes an empty array with room for `capacity` entries. */
bool label_array_start(label_array *self, size_t capacity, arena *memory);

static inline void label_array_add(label_array *self, bool is_present, int64_t label)
{
    level_bits *bits = &self->present;
    bits->words[bits->slots / 64] |= (uint64_t)is_present << (bits->slots % 64);
    if (++bits->slots % 64 == 0)
        bits->words[bits->slots / 64] = 0;
    self->labels[bits->nodes] = label;
    bits->nodes += is_present;
}

/* The nodes that the array has in a layout. */
static inline uint64_t layout_nodes(const label_array *array, layout reading)
{
    return reading == LAYOUT_FILLED ? array->present.slots : array->present.nodes;
}

/* Makes the level-order array of the same tree, indexed, which may share memory with `array`.
 * That must have from 1 to MAX_NODES nodes. Fails without memory, or else with *orphan set to
 * the first label that has no parent. */
bool layout_to_level(const label_array *array, layout reading, arena *memory, label_array *level,
                     int64_t *orphan);

#endif
