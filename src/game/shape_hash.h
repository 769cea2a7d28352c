/* A hash of a rooted tree's shape and of where x is in it. Labels and the order of children do not
 * count. A node's hash is that of the sum of its children's, which is the same in any order:
 *
 *     hash(node) = the first draw of SplitMix64 from the state sum + (node is x ? 1 : 0)
 *
 * Users split corpora by it, so it may never change. Both functions return false without memory. */
#ifndef GAME_SHAPE_HASH_H
#define GAME_SHAPE_HASH_H

#include "game/tree.h"

bool level_bits_hash(const level_bits *shape, uint64_t x_slot, arena *memory, uint64_t *hash);
bool tree_hash(const tree *nodes, uint32_t x, arena *memory, uint64_t *hash);

#endif
