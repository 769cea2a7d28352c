/* Finds labels in a scanned array. Its labels have one spelling each, so equal text means equal
 * value: x is found by its digits, and only blue's move is converted. */
#ifndef PARSE_KERNELS_FIND_LABELS_H
#define PARSE_KERNELS_FIND_LABELS_H

#include "base/number.h"
#include "game/level_measures.h"
#include "parse/kernel.h"
#include "parse/kernels/block.h"

/* Its digits, and three of them apart, which stay in registers. */
typedef struct wanted_label {
    span text;
    char first, middle, last;
} wanted_label;

/* Marks where the label may start. For one or two digits that is certain. */
static ALWAYS_INLINE uint64_t likely_matches(const char *at, wanted_label label, bool is_short)
{
    size_t length = label.text.length;
    block_marks ends = block_and(block_equal(block_load(at), label.first),
                                 block_equal(block_load(at + length - 1), label.last));
    return block_mask(
        is_short ? block_and_not(ends, block_digits(block_load(at + length)))
                 : block_and(ends, block_equal(block_load(at + length / 2), label.middle)));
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

typedef struct label_matches {
    uint64_t count;
    uint64_t mask; /* these two are right if there is just one */
    size_t block;
} label_matches;

/* Where a short label lies cannot be predicted, so no branch depends on it. */
static ALWAYS_INLINE void add_matches(label_matches *found, const char *at, uint64_t starts,
                                      size_t number, wanted_label label, bool is_short)
{
    uint64_t hits = likely_matches(at, label, is_short) & starts;
    if (!is_short &&
        (__builtin_expect(hits == 0, 1) || !(hits = exact_matches(at, label.text, hits))))
        return;
    found->count += bit_count(hits);
    found->mask |= hits;
    found->block = is_short ? found->block + (found->count == 0) : number;
}

static ALWAYS_INLINE label_matches find_matches(const scanned_array *array, span text,
                                                bool is_short)
{
    wanted_label label = {text, text.at[0], text.at[text.length / 2], text.at[text.length - 1]};
    const char *at = array->grid;
    const uint64_t *starts = array->starts;
    size_t blocks = array->blocks;
    size_t whole = blocks_within(at, array->limit, blocks);
    label_matches found = {0};
    size_t i = 0;
    for (; i < whole; i++)
        add_matches(&found, at + i * BLOCK_SIZE, starts[i], i, label, is_short);
    for (char spare[BLOCK_REACH]; i < blocks; i++)
        add_matches(&found, block_source(at + i * BLOCK_SIZE, array->limit, spare), starts[i], i,
                    label, is_short);
    return found;
}

/* Without just one match, red is put on the root, so that the later steps need no branch. */
static inline void find_x(array_game *game)
{
    const scanned_array *array = game->array;
    char digits[NUMBER_ROOM];
    span label = span_between(digits, write_unsigned(digits, (uint64_t)game->x));
    label_matches found = label.length <= 2 ? find_matches(array, label, true)
                          : label.length <= SAFE_DIGITS
                              ? find_matches(array, label, false)
                              : (label_matches){0}; /* too long, as a negative x is once unsigned */
    game->matches = found.count < 2 ? (unsigned)found.count : 2;
    game->x_slot = found.count != 1 ? 0
                                    : array->before[found.block] +
                                          bit_count(array->starts[found.block] & (found.mask - 1));
}

static inline int64_t label_at(const scanned_array *array, const char *start)
{
    uint64_t label;
    (void)read_digits(start, array->limit, &label);
    return (int64_t)label;
}

static ALWAYS_INLINE size_t offset_of_slot(const scanned_array *array, uint64_t slot)
{
    size_t i = last_up_to(array->before, array->blocks, INDEX_STRIDE, slot);
    return i * BLOCK_SIZE + select_bit(array->starts[i], slot - array->before[i]);
}

/* In a game, each step waits for the one before. So each step is taken for all the games, and the
 * processor overlaps those. `best_move` holds the move's slot, then its offset, and then its label.
 */
static void play_arrays(array_game *games, size_t count)
{
    array_game *end = games + count;
    for (array_game *each = games; each < end; each++)
        find_x(each);
    for (array_game *each = games; each < end; each++)
        level_bits_regions(&each->array->shape, level_bits_rank(&each->array->shape, each->x_slot),
                           &each->solved);
    for (array_game *each = games; each < end; each++)
        each->solved.best_move =
            (int64_t)level_bits_move(&each->array->shape, each->x_slot, &each->solved);
    for (array_game *each = games; each < end; each++)
        each->solved.best_move =
            (int64_t)offset_of_slot(each->array, (uint64_t)each->solved.best_move);
    for (array_game *each = games; each < end; each++) {
        each->solved.best_move = label_at(each->array, each->array->grid + each->solved.best_move);
        each->solved.x = each->x;
    }
    blocks_done();
}

static bool measure_array(const scanned_array *array, uint64_t x_slot, arena *memory,
                          tree_measures *measures)
{
    uint64_t slots[2];
    if (!level_bits_measure(&array->shape, x_slot, memory, measures, slots))
        return false;
    int64_t first = label_at(array, array->grid + offset_of_slot(array, slots[0]));
    int64_t second = slots[1] == slots[0]
                         ? first
                         : label_at(array, array->grid + offset_of_slot(array, slots[1]));
    measures->centroid = second < first ? second : first;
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
