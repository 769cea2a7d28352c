#include "audit/seen_set.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 4 };

/* The slot that holds `key`, or else the free one where it belongs. */
static uint64_t *find_slot(const seen_table *table, uint64_t key)
{
    size_t mask = table->capacity - 1;
    size_t at = (size_t)key & mask;
    while (table->slots[at] != 0 && table->slots[at] != key)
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
        if (table->slots[at] != 0)
            *find_slot(&grown, table->slots[at]) = table->slots[at];
    free(table->slots);
    *table = grown;
    return true;
}

void seen_set_prefetch(const seen_set *self, fingerprint print)
{
    const seen_table *table = &self->tables[print.high % SEEN_TABLES];
    if (table->capacity > 0)
        __builtin_prefetch(&table->slots[print.low & (table->capacity - 1)], 1);
}

bool seen_set_add(seen_set *self, fingerprint print, bool *was_there)
{
    seen_table *table = &self->tables[print.high % SEEN_TABLES];
    if (table->count >= table->capacity / 4 * 3 && !grow(table))
        return false;
    uint64_t key = print.low ? print.low : 1;
    uint64_t *slot = find_slot(table, key);
    *was_there = *slot != 0;
    table->count += !*was_there;
    *slot = key;
    return true;
}

void seen_set_free(seen_set *self)
{
    for (size_t i = 0; i < SEEN_TABLES; i++) {
        free(self->tables[i].slots);
        self->tables[i] = (seen_table){0};
    }
}
