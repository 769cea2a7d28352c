/* Finds labels in a scanned array. Its labels have one spelling each, so equal text means equal
 * value: x is found by its digits, and only blue's move is converted. */
#ifndef PARSE_KERNELS_FIND_LABELS_H
#define PARSE_KERNELS_FIND_LABELS_H

#include "base/number.h"
#include "game/level_measures.h"
#include "parse/kernel.h"
#include "parse/kernels/block.h"

typedef struct label_matches {
    uint64_t count;
    uint64_t mask; /* these two are right if there is just one */
    size_t block;
} label_matches;

/* For a label below 100, in the first so many blocks. Where it lies cannot be predicted, so no
 * branch depends on that. */
static ALWAYS_INLINE label_matches match_short(const scanned_array *array, unsigned x,
                                               size_t blocks)
{
    size_t last_at = x >= 10;
    char first = (char)('0' + x / 10 + (x < 10) * x);
    char last = (char)('0' + x % 10);
    label_matches found = {.block = blocks};
    const char *at = array->grid;
    for (size_t i = 0; i < blocks; i++, at += BLOCK_SIZE) {
        block_marks ends = block_and(block_equal(block_load(at), first),
                                     block_equal(block_load(at + last_at), last));
        uint64_t hits =
            block_mask(block_and_not(ends, block_digits(block_load(at + last_at + 1)))) &
            array->starts[i];
        found.mask |= hits;
        found.count += bit_count(hits);
        found.block -= found.count;
    }
    return found;
}

/* Its digits, and three of them apart, which stay in registers. */
typedef struct wanted_label {
    span text;
    char first, middle, last;
} wanted_label;

static ALWAYS_INLINE void add_matches(label_matches *found, const char *at, uint64_t starts,
                                      size_t number, wanted_label label)
{
    size_t length = label.text.length;
    block_marks ends = block_and(block_equal(block_load(at), label.first),
                                 block_equal(block_load(at + length - 1), label.last));
    uint64_t likely =
        block_mask(block_and(ends, block_equal(block_load(at + length / 2), label.middle))) &
        starts;
    for (; UNLIKELY(likely); likely &= likely - 1) {
        const char *start = at + lowest_bit(likely);
        bool differs = is_digit(start[length]);
        for (size_t i = 1; i < length; i++)
            differs |= start[i] != label.text.at[i];
        if (!differs)
            *found = (label_matches){found->count + 1, likely & -likely, number};
    }
}

/* Adds those of any label, from block `i` on. */
static NEVER_INLINE label_matches match_any(const scanned_array *array, uint64_t x, size_t i,
                                            label_matches found)
{
    char digits[NUMBER_ROOM];
    span text = span_between(digits, write_unsigned(digits, x));
    if (text.length > SAFE_DIGITS) /* as a negative x is, once unsigned */
        return found;
    wanted_label label = {text, text.at[0], text.at[text.length / 2], text.at[text.length - 1]};
    const char *at = array->grid;
    const uint64_t *starts = array->starts;
    for (size_t whole = blocks_within(at, array->limit, array->blocks); i < whole; i++)
        add_matches(&found, at + i * BLOCK_SIZE, starts[i], i, label);
    for (char spare[BLOCK_REACH]; i < array->blocks; i++)
        add_matches(&found, block_source(at + i * BLOCK_SIZE, array->limit, spare), starts[i], i,
                    label);
    return found;
}

/* Without just one match, red is put on the root, so that the later steps need no branch. */
static ALWAYS_INLINE void find_x(array_game *game)
{
    const scanned_array *array = game->array;
    uint64_t x = (uint64_t)game->x;
    size_t done = x < 100 ? blocks_within(array->grid, array->limit, array->blocks) : 0;
    label_matches found = match_short(array, (unsigned)x, done);
    if (UNLIKELY(done < array->blocks))
        found = match_any(array, x, done, found);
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

/* Until the last step, `best_move` holds the move's slot, and then its offset. */
static ALWAYS_INLINE void play_step(array_game *game, size_t step)
{
    const scanned_array *array = game->array;
    const level_bits *shape = &array->shape;
    outcome *solved = &game->solved;
    if (step == 0) {
        solved->x = game->x;
        level_bits_regions(shape, level_bits_rank(shape, game->x_slot), solved);
    } else {
        solved->best_move = step == 1 ? (int64_t)level_bits_move(shape, game->x_slot, solved)
                            : step == 2
                                ? (int64_t)offset_of_slot(array, (uint64_t)solved->best_move)
                                : label_at(array, array->grid + solved->best_move);
    }
}

/* In a game, each step waits for the one before. So each game is a step behind the last, and the
 * processor overlaps them, even while it recovers from misjudging the depth of a walk. */
static void play_arrays(array_game *games, size_t count)
{
    enum { STEPS = 4 };
    for (size_t i = 0; i < count; i++)
        find_x(&games[i]);
    for (size_t newest = 0; newest < count + STEPS - 1; newest++) {
#pragma GCC unroll 4
        for (size_t step = STEPS; step-- > 0;)
            if (newest - step < count)
                play_step(&games[newest - step], step);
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
