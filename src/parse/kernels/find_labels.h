/* Finds labels in a scanned array. Its labels have one spelling each, so equal text means equal
 * value: x is found by its digits, and only blue's move is converted. */
#ifndef PARSE_KERNELS_FIND_LABELS_H
#define PARSE_KERNELS_FIND_LABELS_H

#include "base/number.h"
#include "game/level_measures.h"
#include "parse/kernel.h"
#include "parse/kernels/block.h"

/* Marks where the label may start. For one or two digits that is certain. */
static ALWAYS_INLINE uint64_t likely_matches(const char *at, span label, bool is_short)
{
    size_t middle = label.length / 2;
    size_t last = label.length - 1;
    block_marks ends = block_and(block_equal(block_load(at), label.at[0]),
                                 block_equal(block_load(at + last), label.at[last]));
    return block_mask(
        is_short ? block_and_not(ends, block_digits(block_load(at + label.length)))
                 : block_and(ends, block_equal(block_load(at + middle), label.at[middle])));
}

static inline uint64_t exact_matches(const char *at, span label, uint64_t likely)
{
    uint64_t exact = likely;
    for (; likely; likely &= likely - 1) {
        const char *start = at + lowest_bit(likely);
        bool differs = is_digit(start[label.length]);
        for (size_t i = 1; i < label.length; i++)
            differs |= start[i] != label.at[i];
        exact ^= (uint64_t)differs << lowest_bit(likely);
    }
    return exact;
}

/* Where a short label lies cannot be predicted, so no branch depends on it: the sums are right if
 * there is just one. */
static ALWAYS_INLINE uint64_t count_matches(const scanned_array *array, span label, bool is_short,
                                            uint64_t *slot)
{
    char spare[BLOCK_REACH];
    uint64_t count = 0;
    uint64_t all_hits = 0;
    size_t found = 0;
    for (size_t i = 0; i < array->blocks; i++) {
        const char *at = block_source(array->grid + i * BLOCK_SIZE, array->limit, spare);
        uint64_t hits = likely_matches(at, label, is_short) & array->starts[i];
        if (!is_short &&
            (__builtin_expect(hits == 0, 1) || !(hits = exact_matches(at, label, hits))))
            continue;
        count += bit_count(hits);
        found += count == 0;
        found = is_short ? found : i;
        all_hits |= hits;
    }
    if (count == 1)
        *slot = array->before[found] + bit_count(array->starts[found] & (all_hits - 1));
    return count;
}

static inline uint64_t count_label(const scanned_array *array, int64_t wanted, uint64_t *slot)
{
    char digits[NUMBER_ROOM];
    span label = span_between(digits, write_unsigned(digits, (uint64_t)wanted));
    if (label.length > SAFE_DIGITS) /* as every negative one now is */
        return 0;
    return label.length <= 2 ? count_matches(array, label, true, slot)
                             : count_matches(array, label, false, slot);
}

static inline int64_t label_at(const scanned_array *array, const char *start)
{
    uint64_t label;
    (void)read_digits(start, array->limit, &label);
    return (int64_t)label;
}

static inline int64_t label_in_slot(const scanned_array *array, uint64_t slot)
{
    size_t i = last_up_to(array->before, array->blocks, INDEX_STRIDE, slot);
    return label_at(array, array->grid + i * BLOCK_SIZE +
                               select_bit(array->starts[i], slot - array->before[i]));
}

static unsigned play_array(const scanned_array *array, int64_t x, uint64_t *x_slot, outcome *game)
{
    uint64_t count = count_label(array, x, x_slot);
    blocks_done();
    if (count == 1) {
        game->x = x;
        game->best_move = label_in_slot(array, level_bits_play(&array->shape, *x_slot, game));
    }
    return count < 2 ? (unsigned)count : 2;
}

static bool measure_array(const scanned_array *array, uint64_t x_slot, arena *memory,
                          tree_measures *measures)
{
    if (!level_bits_measure(&array->shape, x_slot, memory, measures))
        return false;
    measures->centroid = label_in_slot(array, (uint64_t)measures->centroid);
    return true;
}

static void read_labels(const scanned_array *array, int64_t *labels)
{
    char spare[BLOCK_REACH];
    for (size_t i = 0; i < array->blocks; i++) {
        const char *at = array->grid + i * BLOCK_SIZE;
        block text = block_load(block_source(at, array->limit, spare));
        for (uint64_t starts = array->starts[i] & block_mask(block_digits(text)); starts;
             starts &= starts - 1)
            *labels++ = label_at(array, at + lowest_bit(starts));
    }
}

#endif
