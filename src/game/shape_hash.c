/* Children come after their parent, so both go from the last node to the first. */
#include "game/shape_hash.h"

#include "base/rng.h"

static inline uint64_t hash_node(uint64_t sum, bool is_x)
{
    return rng_next(&(rng){sum + is_x});
}

/* A node's children are consecutive, so their sum is the difference of two running totals. */
bool level_bits_hash(const level_bits *shape, uint64_t x_slot, arena *memory, uint64_t *hash)
{
    uint64_t *totals = arena_take(memory, (size_t)shape->nodes + 1, sizeof *totals);
    if (!totals)
        return false;
    uint64_t x = level_bits_rank(shape, x_slot);
    uint64_t total = totals[shape->nodes] = 0;
    uint64_t after = 0; /* the total from the end of this node's children on */
    for (uint64_t node = shape->nodes, child = node; node-- > 0;) {
        child -=
            (uint64_t)level_bits_has(shape, 2 * node + 1) + level_bits_has(shape, 2 * node + 2);
        totals[node] = total += hash_node(totals[child] - after, node == x);
        after = totals[child];
    }
    *hash = totals[0] - totals[1];
    return true;
}

bool tree_hash(const tree *nodes, uint32_t x, arena *memory, uint64_t *hash)
{
    uint64_t *sums = arena_take_zeroed(memory, nodes->n, sizeof *sums);
    if (!sums)
        return false;
    for (uint32_t node = nodes->n - 1; node > 0; node--)
        sums[nodes->parent[node]] += hash_node(sums[node], node == x);
    *hash = hash_node(sums[0], x == 0);
    return true;
}
