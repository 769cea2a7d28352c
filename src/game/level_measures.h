/* The further columns, from the bits alone: no tree is built and no label converted. All is inline,
 * as in level_bits.h, and takes at most linear time. */
#ifndef GAME_LEVEL_MEASURES_H
#define GAME_LEVEL_MEASURES_H

#include "game/level_bits.h"

/* The slots that a subtree covers on one level. */
typedef struct slot_run {
    uint64_t first;
    uint64_t end;
} slot_run;

/* Moves a run down a level, and returns the nodes that it held. */
static inline uint64_t run_descend(const level_bits *shape, slot_run *run)
{
    uint64_t before = level_bits_rank(shape, run->first);
    uint64_t through = level_bits_rank(shape, run->end);
    *run = (slot_run){2 * before + 1, 2 * through + 1};
    return through - before;
}

/* The nodes on the first so many levels of the subtree in `slot`. */
static inline uint64_t nodes_within(const level_bits *shape, uint64_t slot, uint64_t levels)
{
    uint64_t count = 0;
    for (slot_run run = {slot, slot + 1}; (levels > 0) & (run.first < run.end); levels--)
        count += run_descend(shape, &run);
    return count;
}

static inline uint32_t count_leaves(const level_bits *shape)
{
    uint64_t parents = 0;
    for (uint64_t at = 0; at <= shape->nodes / 32; at++)
        parents +=
            bit_count((shape->words[at] | shape->words[at] >> 1 | shape->words[at + 1] << 63) &
                      EACH_BYTE(0xAA));
    return (uint32_t)(shape->nodes - parents);
}

/* Follows the subtrees that are more than half the tree, and lists their slots in `way`. Of two
 * children only the shallower is counted, which keeps this linear. Returns the last one's depth. */
static inline uint64_t descend_to_centroid(const level_bits *shape, uint64_t *way)
{
    uint64_t size = shape->nodes;
    way[0] = 0;
    for (uint64_t depth = 0;; depth++) {
        uint64_t slot = 2 * level_bits_rank(shape, way[depth]) + 1;
        uint64_t left = 0;
        uint64_t right = 0;
        uint64_t first = slot;
        uint64_t middle = slot + 1;
        uint64_t end = slot + 2;
        do {
            uint64_t before = level_bits_rank(shape, first);
            uint64_t between = level_bits_rank(shape, middle);
            uint64_t through = level_bits_rank(shape, end);
            left += between - before;
            right += through - between;
            first = 2 * before + 1;
            middle = 2 * between + 1;
            end = 2 * through + 1;
        } while ((first < middle) & (middle < end));
        left = first == middle ? left : size - 1 - right;
        right = size - 1 - left;
        size = right > left ? right : left;
        if (!is_winning_score(size, shape->nodes))
            return depth;
        way[depth + 1] = slot + (right > left);
    }
}

/* For a tree of odd size, which has one centroid. Gives its slot in place of its label. */
static inline bool level_bits_measure(const level_bits *shape, uint64_t x_slot, arena *memory,
                                      tree_measures *measures)
{
    uint64_t x = level_bits_rank(shape, x_slot);
    uint32_t height = 0;
    uint32_t x_depth = 0;
    for (uint64_t above = 0; above < shape->nodes; height++) {
        above = level_bits_rank(shape, 2 * above + 1);
        x_depth += above <= x;
    }
    uint64_t *way = arena_take(memory, height, sizeof *way);
    if (!way)
        return false;
    uint64_t depth = descend_to_centroid(shape, way);

    uint64_t fork = x_depth; /* the depth at which x leaves that way */
    for (uint64_t slot = x_slot; fork > depth || way[fork] != slot; fork--)
        slot = level_bits_select(shape, (slot - 1) / 2);

    /* Blue wins on any node that is nearer than x to the centroid. */
    uint64_t reach = (x_depth - fork) + (depth - fork);
    uint64_t nearer = nodes_within(shape, way[depth], reach);
    for (uint64_t up = 1; up < reach && up <= depth; up++) {
        uint64_t sibling = ((way[depth - up + 1] - 1) ^ 1) + 1;
        nearer += 1 + nodes_within(shape, sibling, reach - up - 1);
    }
    *measures = (tree_measures){(int64_t)way[depth], height, count_leaves(shape), x_depth,
                                (uint32_t)nearer};
    return true;
}

#endif
