/* Finds labels in a scanned array. Its labels have one spelling each, so equal text means equal
 * value: x is found by its digits, and only blue's move is converted. */
#ifndef PARSE_KERNELS_FIND_LABELS_H
#define PARSE_KERNELS_FIND_LABELS_H

#include "base/number.h"
#include "game/level_measures.h"
#include "parse/kernel.h"
#include "parse/kernels/block.h"

/* Marks where text of the label's length starts, if its first, middle and last digit match. */
static ALWAYS_INLINE uint64_t likely_matches(const char *at, span label)
{
    size_t middle = label.length / 2;
    size_t last = label.length - 1;
    block_marks ends = block_and(block_equal(block_load(at), label.at[0]),
                                 block_equal(block_load(at + last), label.at[last]));
    return block_mask(
        block_and_not(block_and(ends, block_equal(block_load(at + middle), label.at[middle])),
                      block_digits(block_load(at + label.length))));
}

static inline uint64_t exact_matches(const char *at, span label, uint64_t likely)
{
    uint64_t exact = likely;
    for (; likely; likely &= likely - 1)
        for (size_t i = 1; i < label.length; i++)
            if (at[lowest_bit(likely) + i] != label.at[i])
                exact &= ~(UINT64_C(1) << lowest_bit(likely));
    return exact;
}

/* Where the label lies cannot be predicted, so no branch depends on it: the loop runs to
 * the end, and only stops counting slots at the first match. */
static inline uint64_t count_label(const scanned_array *array, int64_t wanted, uint64_t *slot)
{
    char digits[NUMBER_ROOM];
    span label = span_between(digits, write_unsigned(digits, (uint64_t)wanted));
    if (label.length > SAFE_DIGITS) /* as every negative one now is */
        return 0;

    char spare[BLOCK_REACH];
    uint64_t count = 0;
    uint64_t slots_before = 0;
    const uint64_t *starts = array->starts;
    for (const char *next = array->text; next < array->end; next += BLOCK_SIZE, starts++) {
        const char *at = block_source(next, array->limit, spare);
        uint64_t hits = likely_matches(at, label) & *starts;
        if (label.length > 3 && hits)
            hits = exact_matches(at, label, hits);
        uint64_t until_first_hit = 0 - (uint64_t)(count == 0);
        slots_before += bit_count(*starts & (hits - 1) & ~hits & until_first_hit);
        count += bit_count(hits);
    }
    *slot = slots_before;
    return count;
}

static inline int64_t label_at(const scanned_array *array, const char *start)
{
    uint64_t label;
    (void)read_digits(start, array->limit, &label);
    return (int64_t)label;
}

static inline int64_t label_in_slot(const scanned_array *array, uint64_t slot)
{
    size_t i = 0;
    for (; slot >= bit_count(array->starts[i]); i++)
        slot -= bit_count(array->starts[i]);
    return label_at(array, array->text + i * BLOCK_SIZE + select_bit(array->starts[i], slot));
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
    for (size_t i = 0; i * BLOCK_SIZE < (size_t)(array->end - array->text); i++) {
        const char *at = array->text + i * BLOCK_SIZE;
        block text = block_load(block_source(at, array->limit, spare));
        for (uint64_t starts = array->starts[i] & block_mask(block_digits(text)); starts;
             starts &= starts - 1)
            *labels++ = label_at(array, at + lowest_bit(starts));
    }
}

#endif
