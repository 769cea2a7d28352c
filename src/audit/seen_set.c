#include "audit/seen_set.h"

#include <stdlib.h>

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
                      fingerprint *hash)
{
    span text = solved->kind == INSTANCE_EDGES ? list_parents(&solved->edges, memory) : entries;
    if (text.at)
        *hash = siphash(key, (uint64_t)solved->x, text);
    return text.at != NULL;
}

enum { FIRST_CAPACITY = 4, TAG_MASK = 3 };

static bool is_taken(const seen_slot *slot)
{
    return slot->words[2] != 0;
}

static bool are_same(const seen_slot *a, const seen_slot *b)
{
    return a->words[0] == b->words[0] && a->words[1] == b->words[1] &&
           (a->words[2] ^ b->words[2]) <= TAG_MASK;
}

/* The slot that holds `key`, or else the free one where it belongs. */
static seen_slot *find_slot(const seen_table *table, const seen_slot *key)
{
    size_t mask = table->capacity - 1;
    size_t at = key->words[0] & mask;
    while (is_taken(&table->slots[at]) && !are_same(&table->slots[at], key))
        at = (at + 1) & mask;
    return &table->slots[at];
}

static bool grow(seen_table *table)
{
    seen_table grown = {.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY,
                        .count = table->count};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t at = 0; at < table->capacity; at++)
        if (is_taken(&table->slots[at]))
            *find_slot(&grown, &table->slots[at]) = table->slots[at];
    free(table->slots);
    *table = grown;
    return true;
}

void seen_set_prefetch(const seen_set *self, fingerprint hash)
{
    const seen_table *table = &self->tables[hash.high % SEEN_TABLES];
    if (table->capacity > 0)
        __builtin_prefetch(&table->slots[hash.low & (table->capacity - 1)], 1);
}

bool seen_set_add(seen_set *self, fingerprint hash, unsigned tag, unsigned *first_tag)
{
    seen_table *table = &self->tables[hash.high % SEEN_TABLES];
    if (table->count >= table->capacity / 4 * 3 && !grow(table))
        return false;
    seen_slot key = {
        {(uint32_t)hash.low, (uint32_t)(hash.low >> 32), (uint32_t)(hash.high >> 34) << 2 | tag}};
    seen_slot *slot = find_slot(table, &key);
    *first_tag = slot->words[2] & TAG_MASK;
    if (!is_taken(slot)) {
        table->count++;
        *slot = key;
    }
    return true;
}

void seen_set_free(seen_set *self)
{
    for (size_t i = 0; i < SEEN_TABLES; i++) {
        free(self->tables[i].slots);
        self->tables[i] = (seen_table){0};
    }
}
