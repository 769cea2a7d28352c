#include "stats/groups.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/number.h"

/* A worker's table is handed over at this size, which still fits the second-level cache. */
enum { WORKER_TABLE_BYTES = 1 << 20 };

const treecolor_field size_fields[SIZE_KINDS] = {TREECOLOR_FIELD_N, TREECOLOR_FIELD_LEFT_SIZE,
                                                 TREECOLOR_FIELD_RIGHT_SIZE,
                                                 TREECOLOR_FIELD_PARENT_SIZE};

typedef struct stats_worker {
    group_table table;
    buffer keys;
    arena scratch;
    char padding[64]; /* no two write to one cache line */
} stats_worker;

/* One group */

static size_t keys_offset(const grouping *by)
{
    return sizeof(group) + by->has_histograms * sizeof(group_bins);
}

static span keys_of(const grouping *by, const group *self)
{
    return (span){(const char *)self + keys_offset(by), self->keys_length};
}

static size_t group_size(const grouping *by, size_t keys_length)
{
    return keys_offset(by) + (keys_length + alignof(group) - 1) / alignof(group) * alignof(group);
}

static inline void add_size(const grouping *by, group *self, size_t kind, uint32_t size)
{
    value_range_add(&self->sizes[kind], size);
    if (by->has_histograms)
        self->bins->sizes[kind][histogram_bin_of(size) - HISTOGRAM_ZERO_BIN]++;
}

static void add_row(const grouping *by, group *self, const result *row)
{
    const outcome *game = &row->game;
    game_counts_add(&self->counts, row);
    if (!is_solved(row->status))
        return;
    add_size(by, self, 0, game->n);
    if (!game->has_many_children) {
        add_size(by, self, 1, game->left_size);
        add_size(by, self, 2, game->right_size);
    }
    add_size(by, self, 3, game->parent_size);
    /* A bin holds its upper end, so that those above a half are blue's wins. */
    if (by->has_histograms)
        self->bins->shares[((uint64_t)game->blue_score * SHARE_BINS - (game->n > 1)) / game->n]++;
}

static void merge_group(const grouping *by, group *self, const group *other)
{
    self->strings |= other->strings;
    game_counts_merge(&self->counts, &other->counts);
    for (size_t kind = 0; kind < SIZE_KINDS; kind++) {
        value_range_merge(&self->sizes[kind], &other->sizes[kind]);
        if (by->has_histograms)
            add_counts(self->bins->sizes[kind], other->bins->sizes[kind],
                       COUNT_OF(self->bins->sizes[kind]));
    }
    if (by->has_histograms)
        add_counts(self->bins->shares, other->bins->shares, SHARE_BINS);
}

histogram group_histogram(const group *self, size_t kind)
{
    histogram made = {.range = self->sizes[kind]};
    memcpy(made.bins + HISTOGRAM_ZERO_BIN, self->bins->sizes[kind], sizeof self->bins->sizes[kind]);
    return made;
}

/* The table */

static group *group_in(const group_table *table, size_t slot)
{
    return (group *)(void *)(table->groups.bytes + table->slots[slot] - 1);
}

static bool grow(group_table *table)
{
    size_t capacity = table->capacity ? 2 * table->capacity : 64;
    size_t *slots = calloc(capacity, sizeof *slots);
    if (!slots)
        return false;
    for (size_t old = 0; old < table->capacity; old++) {
        if (!table->slots[old])
            continue;
        size_t at = group_in(table, old)->hash & (capacity - 1);
        while (slots[at])
            at = (at + 1) & (capacity - 1);
        slots[at] = table->slots[old];
    }
    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
    return true;
}

/* Adds it if need be, which may move the others. NULL without memory. */
static group *find_group(const grouping *by, group_table *table, uint64_t hash, span keys)
{
    if (2 * table->count >= table->capacity && !grow(table))
        return NULL;
    size_t at = hash & (table->capacity - 1);
    for (; table->slots[at]; at = (at + 1) & (table->capacity - 1))
        if (group_in(table, at)->hash == hash &&
            span_equals(keys_of(by, group_in(table, at)), keys))
            return group_in(table, at);
    size_t start = table->groups.length;
    group *made = buffer_push(&table->groups, group_size(by, keys.length));
    if (!made)
        return NULL;
    memset(made, 0, group_size(by, keys.length)); /* all of it may be written to disk */
    made->hash = hash;
    made->keys_length = keys.length;
    memcpy((char *)made + keys_offset(by), keys.at, keys.length);
    table->slots[at] = start + 1;
    table->count++;
    return made;
}

static void free_table(group_table *table)
{
    buffer_free(&table->groups);
    free(table->slots);
    *table = (group_table){0};
}

/* Counting */

/* Returns whether it is a string. */
static bool append_cell(const group_key *by, const section *place, const result *row,
                        stats_worker *with)
{
    if (by->source == FROM_KEPT) {
        field_value value = row->origin->kept[by->index];
        field_value_append_text(value, &with->scratch, &with->keys);
        return !value.is_json || (value.text.length > 0 && is_quote(*value.text.at));
    }
    if (by->source == FROM_COLUMN) {
        field_append(place, row, (treecolor_field)by->index, &with->keys);
        return !field_is_literal((treecolor_field)by->index);
    }
    char *at = is_solved(row->status) ? buffer_reserve(&with->keys, NUMBER_ROOM) : NULL;
    if (at)
        with->keys.length +=
            (size_t)(write_unsigned(at, UINT64_C(1) << highest_bit(row->game.n)) - at);
    return false;
}

/* Spells a row's keys as a group has them, and returns its `strings`. */
static uint64_t spell_keys(const grouping *by, const section *place, const result *row,
                           stats_worker *with)
{
    uint64_t strings = 0;
    with->keys.length = 0;
    for (size_t i = 0; i < by->key_count && buffer_push(&with->keys, sizeof(size_t)); i++) {
        size_t start = with->keys.length;
        strings |= (uint64_t)append_cell(&by->keys[i], place, row, with) << i;
        size_t length = with->keys.length - start;
        memcpy(with->keys.bytes + start - sizeof length, &length, sizeof length);
        char *end = buffer_push(&with->keys, 1);
        if (end)
            *end = '\0';
    }
    arena_reset(&with->scratch);
    return strings;
}

static bool count_batch(void *context, const section *sections, size_t count, unsigned worker,
                        buffer *block, failure *why)
{
    const stats *self = context;
    stats_worker *with = &self->workers[worker];
    group *found = NULL;
    for (const section *place = sections; place < sections + count; place++) {
        for (size_t i = 0; i < place->count; i++) {
            uint64_t strings = spell_keys(self->by, place, &place->results[i], with);
            span keys = buffer_span(&with->keys);
            if (!found || !span_equals(keys_of(self->by, found), keys))
                found =
                    find_group(self->by, &with->table, siphash(self->hash_key, 0, keys).low, keys);
            if (!found)
                return fail_memory(why);
            found->strings |= strings;
            add_row(self->by, found, &place->results[i]);
        }
    }
    if (with->table.groups.length >= WORKER_TABLE_BYTES) {
        buffer_append(block, with->table.groups.bytes, with->table.groups.length);
        free_table(&with->table);
    }
    return !(with->keys.failed || with->scratch.failed) || fail_memory(why);
}

static bool merge_groups(void *context, span groups, failure *why)
{
    stats *self = context;
    for (const char *at = groups.at; at < span_end(groups);) {
        const group *more = (const void *)at;
        group *found = find_group(self->by, &self->all, more->hash, keys_of(self->by, more));
        if (!found)
            return fail_memory(why);
        if (self->all.count > MOST_GROUPS)
            return fail(why, FAILURE_USAGE,
                        "--by makes more than a million groups; choose keys that rows share, or "
                        "write each row with 'treecolor solve --keep'");
        merge_group(self->by, found, more);
        at += group_size(self->by, more->keys_length);
    }
    return true;
}

bool stats_start(stats *self, const grouping *by, unsigned threads, consumer *sink, failure *why)
{
    *self = (stats){by, siphash_random_key(), .workers = calloc(threads, sizeof *self->workers),
                    .threads = threads};
    *sink = (consumer){.context = self, .render = count_batch, .deliver = merge_groups};
    return self->workers || fail_memory(why);
}

/* Sorting */

static void read_keys(const grouping *by, const group *counted, key_cell *cells)
{
    const char *at = keys_of(by, counted).at;
    for (size_t i = 0; i < by->key_count; i++) {
        span text = {at + sizeof text.length, 0};
        memcpy(&text.length, at, sizeof text.length);
        at = span_end(text) + 1;
        /* A table's cells have no types, so a string may be a number too. A hash only looks it. */
        bool is_hash =
            by->keys[i].source == FROM_COLUMN && by->keys[i].index == TREECOLOR_FIELD_SHAPE_HASH;
        bool is_number = !is_hash && number_parse(text, &(int64_t){0}) != NUMBER_NONE;
        cells[i] = (key_cell){text, counted->strings >> i & 1, is_number,
                              is_number ? strtold(text.at, NULL) : 0};
    }
}

/* Empty, then numbers by value, then texts by their bytes. */
static int compare_cells(const key_cell *a, const key_cell *b)
{
    if (a->text.length > 0 && b->text.length > 0 && a->is_number != b->is_number)
        return a->is_number ? -1 : 1;
    if (a->is_number && b->is_number && (a->value < b->value || a->value > b->value))
        return a->value < b->value ? -1 : 1;
    int order = memcmp(a->text.at, b->text.at,
                       a->text.length < b->text.length ? a->text.length : b->text.length);
    return order != 0 ? order
                      : (a->text.length > b->text.length) - (a->text.length < b->text.length);
}

static int compare_groups(const void *a, const void *b, void *key_count)
{
    int order = 0;
    for (size_t i = 0; i < *(const size_t *)key_count && order == 0; i++)
        order =
            compare_cells(&((const sorted_group *)a)->keys[i], &((const sorted_group *)b)->keys[i]);
    return order;
}

bool stats_finish(stats *self, failure *why)
{
    for (unsigned i = 0; i < self->threads; i++)
        if (!merge_groups(self, buffer_span(&self->workers[i].table.groups), why))
            return false;
    size_t key_count = self->by->key_count;
    self->count = key_count > 0 ? self->all.count : 1;
    self->total = arena_take_zeroed(&self->memory, 1, keys_offset(self->by));
    self->sorted = arena_take(&self->memory, self->count, sizeof *self->sorted);
    key_cell *cells = arena_take(&self->memory, self->count * key_count, sizeof *cells);
    if (self->memory.failed)
        return fail_memory(why);
    const char *at = self->all.groups.bytes;
    for (size_t i = 0; i < self->all.count; i++, cells += key_count) {
        const group *each = (const void *)at;
        merge_group(self->by, self->total, each);
        read_keys(self->by, each, cells);
        self->sorted[i] = (sorted_group){each, cells};
        at += group_size(self->by, each->keys_length);
    }
    if (key_count == 0)
        *self->sorted = (sorted_group){self->total, NULL};
    qsort_r(self->sorted, self->count, sizeof *self->sorted, compare_groups, &key_count);
    return true;
}

void stats_free(stats *self)
{
    for (unsigned i = 0; self->workers && i < self->threads; i++) {
        free_table(&self->workers[i].table);
        buffer_free(&self->workers[i].keys);
        arena_free(&self->workers[i].scratch);
    }
    free(self->workers);
    free_table(&self->all);
    arena_free(&self->memory);
}
