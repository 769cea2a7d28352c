#include "audit/fingerprint.h"

/* Takes in two words. For given words this permutes the 128 bits of state, so cases that have
 * come apart stay apart unless a later difference happens to cancel both halves. The multipliers
 * are the fractions of the golden ratio and of the square root of 3. */
static fingerprint absorb(fingerprint state, uint64_t first, uint64_t second)
{
    uint64_t high = (state.high ^ first) * UINT64_C(0x9E3779B97F4A7C15);
    uint64_t low = (state.low ^ second) * UINT64_C(0xBB67AE8584CAA73B);
    high ^= high >> 32;
    low ^= low >> 29;
    return (fingerprint){.high = high + low, .low = high + 2 * low};
}

static fingerprint absorb_array(fingerprint state, const level_bits *shape, const int64_t *labels)
{
    /* No node lies beyond slot 2n, so surplus missing children make no difference. */
    for (uint64_t at = 0; at <= shape->nodes / 32; at++)
        state = absorb(state, shape->words[at], at);
    for (uint64_t node = 0; node + 1 < shape->nodes; node += 2)
        state = absorb(state, (uint64_t)labels[node], (uint64_t)labels[node + 1]);
    return absorb(state, (uint64_t)labels[shape->nodes - 1], 0);
}

/* Each label's parent says the same whatever the order and direction of the edges. */
static fingerprint absorb_edges(fingerprint state, const edge_tree *edges)
{
    for (uint32_t label = 1; label < edges->n; label += 2)
        state = absorb(state, edges->nodes[label].link, edges->nodes[label + 1].link);
    return absorb(state, edges->nodes[edges->n].link, 1);
}

bool fingerprint_take(instance *solved, int64_t x, arena *memory, fingerprint *print)
{
    fingerprint state = absorb((fingerprint){0}, (uint64_t)x, instance_nodes(solved));
    if (solved->kind == INSTANCE_EDGES) {
        state = absorb_edges(state, &solved->edges);
    } else {
        const int64_t *labels = instance_labels(solved, memory);
        if (!labels)
            return false;
        state = absorb_array(state, &solved->array.shape, labels);
    }
    /* Two more rounds spread the last words over every bit. */
    *print = absorb(absorb(state, 0, 0), 0, 0);
    return true;
}
