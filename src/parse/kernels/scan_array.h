/* Reads an array off the indexes that it lies in: its end is the first stop, and its shape is a run
 * of their bits. Copies are of a fixed size, which is enough for a small array at one go. */
#ifndef PARSE_KERNELS_SCAN_ARRAY_H
#define PARSE_KERNELS_SCAN_ARRAY_H

#include "game/level_ranks.h"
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

/* It may write three words too many, and leaves any bits after the last slot. */
static ALWAYS_INLINE void copy_entries(array_scan *to, const text_index *known, uint64_t first,
                                       uint64_t end, uint64_t last_word)
{
    enum { WORDS_A_STEP = 4 };
    uint64_t *next = to->words + to->slots / 64;
    word_vector own = {bits_below(to->slots % 64)};
    word_vector kept = (word_vector){last_word} & own;
    uint64_t bit = 64 + first - to->slots % 64;
    const uint8_t *from = &known->is_label[bit / 8];
    to->slots += end - first;
    do {
#pragma GCC unroll 2
        for (size_t i = 0; i < WORDS_A_STEP; i += VECTOR_WORDS) {
            word_vector words = vector_load_le(from + 8 * i) >> bit % 8 |
                                vector_load_le(from + 8 * i + 1) << (8 - bit % 8);
            vector_store(next + i, kept | (words & ~own));
            kept = own = (word_vector){0};
        }
        from += sizeof *next * WORDS_A_STEP;
    } while ((next += WORDS_A_STEP) <= to->words + to->slots / 64);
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

/* Takes the entries between two offsets in the index, and the blocks up to `end_block`. */
static ALWAYS_INLINE void take_entries(array_scan *to, text_index *known, size_t start, size_t end,
                                       size_t end_block, uint64_t last_word)
{
    uint64_t skipped = entries_before(known, start);
    uint64_t passed = entries_before(known, end);
    known->blocks_used += end_block - start / BLOCK_SIZE;
    copy_blocks(to, known, start / BLOCK_SIZE, end_block, skipped);
    copy_entries(to, known, skipped, passed, last_word);
}

static ALWAYS_INLINE bool reserve(array_scan *scan, size_t length, arena *memory, level_bits *shape)
{
    size_t blocks = length / BLOCK_SIZE + 2 + INDEX_STRIDE;
    size_t words = level_bits_words(length / 2 + 1);
    uint64_t *starts = arena_take(memory, blocks + words, sizeof *starts + sizeof *scan->before);
    if (!starts)
        return false;
    shape->words = starts + blocks;
    shape->ranks = (uint32_t *)(shape->words + words);
    *scan = (array_scan){starts, shape->ranks + words, shape->words, .slots = 1};
    return true;
}

/* Takes what the index has of the array that starts at `at`. The root follows no comma, and so is
 * in no index. */
static ALWAYS_INLINE void begin_array(array_scan *scan, text_index *known, const char *at,
                                      size_t end, size_t end_block, scanned_array *array)
{
    size_t start = (size_t)(at - known->text);
    uint64_t first_starts = (known->starts[start / BLOCK_SIZE] >> start % BLOCK_SIZE | 1)
                            << start % BLOCK_SIZE;
    array->text = at;
    array->grid = at - start % BLOCK_SIZE;
    array->limit = known->limit;
    array->starts = scan->starts;
    array->before = scan->before;
    take_entries(scan, known, start, end, end_block, 1);
    scan->starts[0] = first_starts;
    scan->before[0] = 0;
}

/* `end` is its closing bracket. */
static ALWAYS_INLINE bool end_array(const array_scan *scan, const char *end, scanned_array *array)
{
    scan->starts[scan->blocks - 1] =
        low_bits(scan->starts[scan->blocks - 1], (size_t)(end - array->grid) % BLOCK_SIZE);
    array->end = end;
    array->blocks = scan->blocks;
    array->shape.slots = scan->slots;
    bool is_sound = end[-1] != ',' && end[-1] != ' ' && scan->slots <= MAX_NODES &&
                    level_bits_index(&array->shape);
    blocks_done();
    return is_sound;
}

static inline bool covers(const text_index *known, const char *at, const char *limit)
{
    return known->limit == limit && at >= known->text && at < index_end(known);
}

static inline size_t blocks_up_to(const text_index *known, const char *stop)
{
    return (size_t)(stop - known->text) / BLOCK_SIZE + (stop < index_end(known));
}

/* Indexes as much as it takes, and returns whatever stopped the array; `limit` without memory. */
static inline const char *read_to_stop(array_scan *scan, text_index *known, const char *at,
                                       const char *limit, arena *memory, scanned_array *array)
{
    if (!covers(known, at, limit))
        index_text(known, at, limit, false);
    const char *stop = find_stop(known, at);
    if (!reserve(scan, (size_t)((stop < index_end(known) ? stop : limit) - at), memory,
                 &array->shape))
        return limit;
    begin_array(scan, known, at, (size_t)(stop - known->text), blocks_up_to(known, stop), array);
    while (stop == index_end(known)) {
        index_text(known, stop, limit, true);
        stop = find_stop(known, stop);
        take_entries(scan, known, 0, (size_t)(stop - known->text), blocks_up_to(known, stop),
                     scan->words[scan->slots / 64]);
    }
    return stop;
}

static NEVER_INLINE bool scan_any_array(text_index *known, const char *at, const char *limit,
                                        arena *memory, scanned_array *array)
{
    for (int spellings = 0; spellings < 2; spellings++) {
        array_scan scan;
        const char *stop = read_to_stop(&scan, known, at, limit, memory, array);
        if (stop < limit && *stop == ']')
            return end_array(&scan, stop, array);
        if (stop >= limit || *stop != (known->is_python ? 'n' : 'N'))
            break;
        known->is_python = !known->is_python;
        index_forget(known);
    }
    blocks_done();
    return false;
}

/* Most small arrays lie whole in the index that is at hand. */
static bool scan_array(text_index *known, const char *at, const char *limit, arena *memory,
                       scanned_array *array)
{
    if (limit - at < 2 || !is_digit(*at) || (*at == '0' && is_digit(at[1])))
        return false;
    const char *stop = covers(known, at, limit) ? find_stop(known, at) : limit;
    if (UNLIKELY(stop >= limit || stop == index_end(known) || *stop != ']'))
        return scan_any_array(known, at, limit, memory, array);
    array_scan scan;
    if (!reserve(&scan, (size_t)(stop - at), memory, &array->shape))
        return false;
    size_t end = (size_t)(stop - known->text);
    begin_array(&scan, known, at, end, end / BLOCK_SIZE + 1, array);
    return end_array(&scan, stop, array);
}

#endif
