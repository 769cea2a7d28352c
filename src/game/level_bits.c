#include "game/level_bits.h"

/* For eight slots, how many must be free before them if each node among them is to have a parent.
 * Every slot uses one up, and every node adds two. Eight missing children can never lack slots. */
const int8_t level_bits_slots_needed[256] = {
    -64, 1, 2, 1, 3, 1, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 5, 3, 3, 1, 3, 1, 2, 1, 4, 2, 2, 1, 3,
    1,   2, 1, 6, 4, 4, 2, 4, 2, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 5, 3, 3, 1, 3, 1, 2, 1, 4, 2,
    2,   1, 3, 1, 2, 1, 7, 5, 5, 3, 5, 3, 3, 1, 5, 3, 3, 1, 3, 1, 2, 1, 5, 3, 3, 1, 3, 1, 2,
    1,   4, 2, 2, 1, 3, 1, 2, 1, 6, 4, 4, 2, 4, 2, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 5, 3, 3, 1,
    3,   1, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 8, 6, 6, 4, 6, 4, 4, 2, 6, 4, 4, 2, 4, 2, 2, 1, 6,
    4,   4, 2, 4, 2, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 6, 4, 4, 2, 4, 2, 2, 1, 4, 2, 2, 1, 3, 1,
    2,   1, 5, 3, 3, 1, 3, 1, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 7, 5, 5, 3, 5, 3, 3, 1, 5, 3, 3,
    1,   3, 1, 2, 1, 5, 3, 3, 1, 3, 1, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1, 6, 4, 4, 2, 4, 2, 2, 1,
    4,   2, 2, 1, 3, 1, 2, 1, 5, 3, 3, 1, 3, 1, 2, 1, 4, 2, 2, 1, 3, 1, 2, 1,
};

uint32_t level_bits_height(const level_bits *tree)
{
    uint32_t height = 0;
    for (uint64_t above = 0; above < tree->nodes; height++)
        above = level_bits_rank(tree, 2 * above + 1);
    return height;
}

uint64_t level_bits_first_orphan(const level_bits *tree)
{
    uint64_t slot = 0;
    while (!level_bits_has(tree, slot) || slot <= 2 * level_bits_rank(tree, slot))
        slot++;
    return slot;
}
