/* Reads an array off the indexes that it lies in: its end is the first stop, and its shape is a run
 * of their bits. Copies are of a fixed size, which is enough for a small array at one go. */
#ifndef PARSE_KERNELS_SCAN_ARRAY_H
#define PARSE_KERNELS_SCAN_ARRAY_H

#include "parse/kernel.h"
#include "parse/kernels/index_text.h"

/* An array so far. */
typedef struct array_scan {
    uint64_t *starts;
    uint32_t *before;
    uint64_t *words;
    size_t blocks;
    uint64_t slots;
} array_scan;

/* The entries that start before this byte of a block. */
static inline uint64_t entries_before(const text_index *known, size_t index, unsigned byte)
{
    return known->before[index] + bit_count(known->starts[index] & bits_below(byte));
}

static ALWAYS_INLINE void copy_blocks(array_scan *to, const text_index *known, size_t first,
                                      size_t end, uint64_t skipped)
{
    uint64_t *starts = to->starts + to->blocks;
    uint32_t *before = to->before + to->blocks;
    uint32_t shift = (uint32_t)(to->slots - skipped);
    to->blocks += end - first;
    do {
        uint32_t counts[INDEX_STRIDE];
        memcpy(starts, &known->starts[first], INDEX_STRIDE * sizeof *starts);
        memcpy(counts, &known->before[first], sizeof counts);
        for (size_t i = 0; i < INDEX_STRIDE; i++)
            counts[i] += shift;
        memcpy(before, counts, sizeof counts);
        starts += INDEX_STRIDE;
        before += INDEX_STRIDE;
    } while ((first += INDEX_STRIDE) < end);
}

/* It may write three words too many. */
static ALWAYS_INLINE void copy_entries(array_scan *to, const text_index *known, uint64_t first,
                                       uint64_t end)
{
    enum { WORDS_A_STEP = 4 };
    uint64_t *word = to->words + to->slots / 64;
    uint64_t own = bits_below(to->slots % 64);
    uint64_t kept = *word & own;
    uint64_t bit = 64 + first - to->slots % 64;
    const uint8_t *from = &known->is_label[bit / 8];
    to->slots += end - first;
    uint64_t *next = word;
    do {
        for (size_t i = 0; i < WORDS_A_STEP; i++, from += 8)
            next[i] = load_le64(from) >> bit % 8 | load_le64(from + 1) << (8 - bit % 8);
    } while ((next += WORDS_A_STEP) <= to->words + to->slots / 64);
    *word = kept | (*word & ~own);
}

/* Takes the entries from `at` on. Returns the stop, or NULL if the array goes on beyond the index.
 */
static ALWAYS_INLINE const char *take_entries(array_scan *to, text_index *known, const char *at)
{
    size_t first = (size_t)(at - known->text) / BLOCK_SIZE;
    unsigned byte = (unsigned)(at - known->text) % BLOCK_SIZE;
    uint64_t near = known->stops[first] & ~bits_below(byte);
    uint64_t later = known->stop_blocks >> first >> 1 << 1 | (near != 0);
    uint64_t skipped = entries_before(known, first, byte);
    if (UNLIKELY(later == 0)) {
        copy_blocks(to, known, first, known->blocks, skipped);
        copy_entries(to, known, skipped, known->before[known->blocks]);
        known->blocks_used += known->blocks - first;
        return NULL;
    }
    size_t last = first + lowest_bit(later);
    uint64_t far = known->stops[last];
    unsigned stop = lowest_bit(near ? near : far);
    copy_blocks(to, known, first, last + 1, skipped);
    copy_entries(to, known, skipped, entries_before(known, last, stop));
    to->starts[to->blocks - 1] = known->starts[last] & bits_below(stop);
    known->blocks_used += last + 1 - first;
    return known->text + last * BLOCK_SIZE + stop;
}

/* The root follows no comma, so no index has it. */
static inline bool starts_with_root(const char *at, const char *limit)
{
    return limit - at >= 2 && is_digit(*at) && !(*at == '0' && is_digit(at[1]));
}

static ALWAYS_INLINE const char *find_entries(array_scan *scan, text_index *known, const char *at,
                                              const char *limit, scanned_array *array)
{
    if (known->limit != limit || at < known->text || at >= known->text + known->blocks * BLOCK_SIZE)
        index_text(known, at, limit, false);
    unsigned byte = (unsigned)(at - known->text) % BLOCK_SIZE;
    array->grid = at - byte;
    scan->blocks = 0;
    scan->slots = scan->words[0] = 1;
    const char *stop;
    while (!(stop = take_entries(scan, known, at))) {
        at = known->text + known->blocks * BLOCK_SIZE;
        index_text(known, at, limit, true);
    }
    scan->starts[0] = (scan->starts[0] >> byte | 1) << byte;
    scan->before[0] = 0;
    return stop;
}

static bool scan_array(text_index *known, const char *at, const char *limit, arena *memory,
                       scanned_array *array)
{
    size_t longest = (size_t)(limit - at);
    size_t most_blocks = longest / BLOCK_SIZE + 2 + INDEX_STRIDE;
    array_scan scan = {.starts = arena_take(memory, most_blocks, sizeof *scan.starts),
                       .before = arena_take(memory, most_blocks, sizeof *scan.before)};
    if (!scan.starts || !scan.before ||
        !level_bits_reserve(&array->shape, longest / 2 + 1, memory) || !starts_with_root(at, limit))
        return false;
    scan.words = array->shape.words;

    const char *stop;
    for (bool may_respell = true;; may_respell = false) {
        stop = find_entries(&scan, known, at, limit, array);
        if (!may_respell || stop == limit || *stop != (known->is_python ? 'n' : 'N'))
            break;
        known->is_python = !known->is_python;
        index_forget(known);
    }
    bool is_closed = stop < limit && *stop == ']' && stop[-1] != ',' && stop[-1] != ' ';
    array->text = at;
    array->end = stop;
    array->limit = limit;
    array->blocks = scan.blocks;
    array->starts = scan.starts;
    array->before = scan.before;
    array->shape.slots = scan.slots;
    scan.words[scan.slots / 64] &= bits_below(scan.slots % 64);
    is_closed = is_closed && scan.slots <= MAX_NODES && level_bits_index(&array->shape);
    blocks_done();
    return is_closed;
}

#endif
