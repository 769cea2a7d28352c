/* The shape of a binary tree as one bit for each slot of its level-order array: node or missing.
 *
 * Node k (from 0) has its children in slots 2k+1 and 2k+2, so counting bits finds them, and the
 * game is solved without building a tree. The hot loops are inline, so that each kernel compiles it
 * with its own instructions. */
#ifndef GAME_LEVEL_BITS_H
#define GAME_LEVEL_BITS_H

#include <stddef.h>

#include "base/arena.h"
#include "base/bits.h"
#include "base/vector.h"
#include "game/outcome.h"

typedef struct level_bits {
    uint64_t *words;
    uint32_t *ranks; /* the nodes before each word */
    uint64_t slots;  /* as written, with any missing children at the end */
    uint64_t nodes;
} level_bits;

/* The words for an array of up to `slots` entries. Child slots may lie up to twice as far. */
static inline size_t level_bits_words(size_t slots)
{
    return slots / 32 + 12;
}

/* Makes room for such an array. The words are not cleared. */
static inline bool level_bits_reserve(level_bits *tree, size_t slots, arena *memory)
{
    size_t words = level_bits_words(slots);
    tree->words = arena_take(memory, words, sizeof *tree->words + sizeof *tree->ranks);
    tree->ranks = tree->words ? (uint32_t *)(tree->words + words) : NULL;
    return tree->words != NULL;
}

static inline bool level_bits_has(const level_bits *tree, uint64_t slot)
{
    return (tree->words[slot / 64] >> (slot % 64)) & 1;
}

/* The nodes before `slot`, which is also the number of the node in it. */
static inline uint64_t level_bits_rank(const level_bits *tree, uint64_t slot)
{
    return tree->ranks[slot / 64] + bit_count(low_bits(tree->words[slot / 64], slot % 64));
}

/* The index of the last of `count` rising values that is at most `bound`, as the first is. Up to
 * `usual` of them, 8 or 16, take the same steps, so that no branch is mispredicted. So many
 * must be readable. */
static ALWAYS_INLINE size_t last_up_to(const uint32_t *values, size_t count, size_t usual,
                                       uint64_t bound)
{
    size_t first = 0;
    for (; count > usual; count -= count / 2)
        first += values[first + count / 2] <= bound ? count / 2 : 0;
    return first + count_up_to(&values[first], (uint32_t)count, usual, (uint32_t)bound) - 1;
}

/* The slot of `node`. */
static inline uint64_t level_bits_select(const level_bits *tree, uint64_t node)
{
    size_t word = last_up_to(tree->ranks, tree->slots / 64 + 1, 8, node);
    return word * 64 + select_bit(tree->words[word], node - tree->ranks[word]);
}

/* Counts the pairs of slots, from the odd slot `first` on, that hold exactly one node each. */
static inline uint64_t single_children(const level_bits *tree, uint64_t first)
{
    const uint64_t first_of_pair = EACH_BYTE(0xAA);
    uint64_t wanted = first_of_pair & ~bits_below(first % 64);
    for (uint64_t at = first / 64;; at++, wanted = first_of_pair) {
        uint64_t second = tree->words[at] >> 1 | tree->words[at + 1] << 63;
        uint64_t alike = ~(tree->words[at] ^ second) & wanted;
        if (alike)
            return (at * 64 + lowest_bit(alike) - first) / 2;
    }
}

enum { WORTH_A_LEAP = 256 }; /* slots */

/* Where a node's child is the very next node, the nodes of a path below it follow one another, and
 * can be crossed 32 at a time. Returns how many they are; 0 also if it is not worth finding out. */
static ALWAYS_INLINE uint64_t path_below(const level_bits *tree, uint64_t node)
{
    return 2 * node + WORTH_A_LEAP < tree->slots && level_bits_rank(tree, 2 * node + 1) == node + 1
               ? single_children(tree, 2 * node + 1)
               : 0;
}

/* A walk down the two subtrees of a node. They cover neighbouring runs of nodes on each level, so
 * it costs three rank queries a level and needs no stack. */
typedef struct twin_walk {
    uint64_t first;
    uint64_t middle;
    uint64_t end;
} twin_walk;

/* The first child of this node, or if it has none, of a later one. */
static inline uint64_t first_below(const level_bits *tree, uint64_t node)
{
    return level_bits_rank(tree, 2 * node + 1);
}

static ALWAYS_INLINE twin_walk walk_start(const level_bits *tree, uint64_t node)
{
    uint64_t first = first_below(tree, node);
    uint64_t middle = first + level_bits_has(tree, 2 * node + 1);
    return (twin_walk){first, middle, middle + level_bits_has(tree, 2 * node + 2)};
}

static ALWAYS_INLINE twin_walk walk_down(const level_bits *tree, twin_walk walk)
{
    return (twin_walk){first_below(tree, walk.first), first_below(tree, walk.middle),
                       first_below(tree, walk.end)};
}

static ALWAYS_INLINE void sum_regions(const level_bits *tree, uint64_t node, bool may_leap,
                                      outcome *game)
{
    twin_walk sums = {0};
    for (twin_walk walk = walk_start(tree, node); walk.first < walk.end;
         walk = walk_down(tree, walk)) {
        uint64_t levels = may_leap ? path_below(tree, walk.first) : 0;
        if (UNLIKELY(levels > 0)) { /* so that node is the only one here */
            sums.middle += walk.middle == walk.end ? levels : 0;
            sums.end += levels;
            walk = (twin_walk){walk.first + levels, walk.middle + levels, walk.end + levels};
        }
        sums = (twin_walk){sums.first + walk.first, sums.middle + walk.middle, sums.end + walk.end};
    }
    outcome_set_regions(game, (uint32_t)tree->nodes, (uint32_t)(sums.middle - sums.first),
                        (uint32_t)(sums.end - sums.middle));
}

static inline void level_bits_regions(const level_bits *tree, uint64_t node, outcome *game)
{
    if (tree->slots > WORTH_A_LEAP)
        sum_regions(tree, node, true, game);
    else
        sum_regions(tree, node, false, game);
}

/* The slot of blue's best move against red in `slot`, or `slot` itself if there is no other. */
static inline uint64_t level_bits_move(const level_bits *tree, uint64_t slot, const outcome *game)
{
    uint64_t node = level_bits_rank(tree, slot);
    const uint64_t moves[] = {
        [TREECOLOR_REGION_LEFT] = 2 * node + 1,
        [TREECOLOR_REGION_RIGHT] = 2 * node + 2,
        [TREECOLOR_REGION_PARENT] = level_bits_select(tree, (slot - (slot > 0)) / 2),
    };
    return tree->nodes == 1 ? slot : moves[game->best_region];
}

/* The levels of the whole tree. */
uint32_t level_bits_height(const level_bits *tree);

/* The first slot whose node has no parent, in a tree that level_bits_index refused. */
uint64_t level_bits_first_orphan(const level_bits *tree);

#endif
