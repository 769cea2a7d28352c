#include "audit/fingerprint.h"

/* Each label's parent says the same whatever the order and direction of the edges. The root's is
 * 0, so these bytes start as no array's text does. */
static span list_parents(const edge_tree *edges, arena *memory)
{
    uint32_t *parents = arena_take(memory, edges->n, sizeof *parents);
    for (uint32_t i = 0; parents && i < edges->n; i++)
        parents[i] = edges->nodes[i + 1].link;
    return (span){(const char *)parents, edges->n * sizeof *parents};
}

bool fingerprint_take(hash128 key, const instance *solved, span entries, arena *memory,
                      fingerprint *print)
{
    span text = solved->kind == INSTANCE_EDGES ? list_parents(&solved->edges, memory) : entries;
    if (text.at)
        *print = siphash(key, (uint64_t)solved->x, text);
    return text.at != NULL;
}
