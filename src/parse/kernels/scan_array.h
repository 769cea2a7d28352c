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

static inline const char *index_end(const text_index *known)
{
    return known->text + known->blocks * BLOCK_SIZE;
}

static inline uint64_t entries_before(const text_index *known, size_t offset)
{
    size_t number = offset / BLOCK_SIZE;
    return known->before[number] + bit_count(low_bits(known->starts[number], offset % BLOCK_SIZE));
}

static ALWAYS_INLINE void copy_blocks(array_scan *to, const text_index *known, size_t first,
                                      size_t end, uint64_t skipped)
{
    uint64_t *starts = to->starts + to->blocks;
    uint32_t *before = to->before + to->blocks;
    count_vector shift = (count_vector){0} + (uint32_t)(to->slots - skipped);
    to->blocks += end - first;
    do {
#pragma GCC unroll 8
        for (size_t i = 0; i < INDEX_STRIDE; i += VECTOR_WORDS)
            vector_store(starts + i, vector_load(&known->starts[first + i]));
#pragma GCC unroll 4
        for (size_t i = 0; i < INDEX_STRIDE; i += (size_t)2 * VECTOR_WORDS)
            vector_store(
                before + i,
                (word_vector)((count_vector)vector_load(&known->before[first + i]) + shift));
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
#pragma GCC unroll 4
        for (size_t i = 0; i < WORDS_A_STEP; i++, from += 8)
            next[i] = load_le64(from) >> bit % 8 | load_le64(from + 1) << (8 - bit % 8);
    } while ((next += WORDS_A_STEP) <= to->words + to->slots / 64);
    *word = kept | (*word & ~own);
}

/* The first stop from `at` on, or else the end of the index. */
static inline const char *find_stop(const text_index *known, const char *at)
{
    size_t first = (size_t)(at - known->text) / BLOCK_SIZE;
    uint64_t near = known->stops[first] & ~bits_below((size_t)(at - known->text) % BLOCK_SIZE);
    uint64_t later = known->stop_blocks >> first >> 1 << 1 | (near != 0);
    if (UNLIKELY(later == 0))
        return index_end(known);
    size_t last = first + lowest_bit(later);
    uint64_t is_far = (uint64_t)(near != 0) - 1;
    return known->text + last * BLOCK_SIZE + lowest_bit(near | (known->stops[last] & is_far));
}

static ALWAYS_INLINE void take_entries(array_scan *to, text_index *known, const char *at,
                                       const char *stop)
{
    size_t start = (size_t)(at - known->text);
    size_t end = (size_t)(stop - known->text);
    size_t end_block = end / BLOCK_SIZE + (stop < index_end(known));
    uint64_t skipped = entries_before(known, start);
    copy_blocks(to, known, start / BLOCK_SIZE, end_block, skipped);
    copy_entries(to, known, skipped, entries_before(known, end));
    known->blocks_used += end_block - start / BLOCK_SIZE;
}

static inline bool reserve(array_scan *scan, size_t length, arena *memory, level_bits *shape)
{
    size_t blocks = length / BLOCK_SIZE + 2 + INDEX_STRIDE;
    uint64_t *starts = arena_take(memory, blocks, sizeof *scan->starts + sizeof *scan->before);
    if (!starts || !level_bits_reserve(shape, length / 2 + 1, memory))
        return false;
    *scan = (array_scan){starts, (uint32_t *)(starts + blocks), shape->words, .slots = 1};
    scan->words[0] = 1; /* the root, which follows no comma and so is in no index */
    return true;
}

/* Sets all of the array but the ranks of its shape. Its `end` is whatever stopped it. */
static ALWAYS_INLINE bool read_to_stop(text_index *known, const char *at, const char *limit,
                                       arena *memory, scanned_array *array)
{
    if (known->limit != limit || at < known->text || at >= index_end(known))
        index_text(known, at, limit, false);
    const char *stop = find_stop(known, at);
    array_scan scan;
    if (!reserve(&scan, (size_t)((stop < index_end(known) ? stop : limit) - at), memory,
                 &array->shape))
        return false;
    size_t start = (size_t)(at - known->text);
    uint64_t first_starts = (known->starts[start / BLOCK_SIZE] >> start % BLOCK_SIZE | 1)
                            << start % BLOCK_SIZE;
    array->text = at;
    array->grid = at - start % BLOCK_SIZE;
    for (;; stop = find_stop(known, at)) {
        take_entries(&scan, known, at, stop);
        if (__builtin_expect(stop < index_end(known), 1))
            break;
        index_text(known, at = stop, limit, true);
    }
    size_t end = (size_t)(stop - known->text);
    scan.starts[0] = first_starts;
    scan.before[0] = 0;
    scan.starts[scan.blocks - 1] =
        (scan.blocks > 1 ? known->starts[end / BLOCK_SIZE] : first_starts) &
        bits_below(end % BLOCK_SIZE);
    scan.words[scan.slots / 64] &= bits_below(scan.slots % 64);
    array->end = stop;
    array->limit = limit;
    array->blocks = scan.blocks;
    array->starts = scan.starts;
    array->before = scan.before;
    array->shape.slots = scan.slots;
    return true;
}

static bool scan_array(text_index *known, const char *at, const char *limit, arena *memory,
                       scanned_array *array)
{
    if (limit - at < 2 || !is_digit(*at) || (*at == '0' && is_digit(at[1])))
        return false;
    bool is_read = false;
    for (int spellings = 0; spellings < 2; spellings++) {
        is_read = read_to_stop(known, at, limit, memory, array) && array->end < limit;
        if (!is_read || *array->end != (known->is_python ? 'n' : 'N'))
            break;
        known->is_python = !known->is_python;
        index_forget(known);
    }
    is_read = is_read && *array->end == ']' && array->end[-1] != ',' && array->end[-1] != ' ' &&
              array->shape.slots <= MAX_NODES && level_bits_index(&array->shape);
    blocks_done();
    return is_read;
}

#endif
