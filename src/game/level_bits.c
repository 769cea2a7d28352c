#include "game/level_bits.h"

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
