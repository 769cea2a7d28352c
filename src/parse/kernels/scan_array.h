/* Checks an array and finds its shape, 64 bytes at a time, without converting a label.
 *
 * Each kind of character becomes a mask, and the grammar becomes a few shifts: "a digit after a
 * zero that starts an entry" is ((starts & zeros) << 1) & digits. What a shift pushes out of one
 * block is carried into the next. */
#ifndef PARSE_KERNELS_SCAN_ARRAY_H
#define PARSE_KERNELS_SCAN_ARRAY_H

#include "base/number.h"
#include "parse/kernel.h"
#include "parse/kernels/block.h"
#include "parse/kernels/pack_entries.h"

/* The masks that the next block needs from this one. */
typedef struct array_marks {
    uint64_t commas;
    uint64_t separators; /* commas and spaces */
    uint64_t leading_zeros;
    uint64_t nulls; /* where the four letters start */
} array_marks;

typedef struct array_block {
    array_marks marks;
    uint64_t digits;
    uint64_t starts;
    uint64_t misplaced; /* characters that are out of place */
    uint64_t strangers; /* characters that belong to no entry, such as the closing bracket */
} array_block;

static inline uint64_t shift_in(uint64_t mask, uint64_t before, unsigned count)
{
    return mask << count | before >> (64 - count);
}

static ALWAYS_INLINE array_block classify(const char *at, const char null[4], array_marks before)
{
    block text = block_load(at);
    uint64_t commas = block_mask(block_equal(text, ','));
    uint64_t spaces = block_mask(block_equal(text, ' '));
    uint64_t zeros = block_mask(block_equal(text, '0'));
    uint64_t digits = block_mask(block_digits(text));
    uint64_t nulls = block_mask(
        block_and(block_and(block_equal(text, null[0]), block_equal(block_load(at + 1), null[1])),
                  block_and(block_equal(block_load(at + 2), null[2]),
                            block_equal(block_load(at + 3), null[3]))));

    uint64_t separators = commas | spaces;
    uint64_t starts = shift_in(separators, before.separators, 1) & ~spaces;
    uint64_t letters = nulls * 0xF | ((before.nulls >> 60) * 0xF) >> 4;
    uint64_t no_digit =
        shift_in(nulls, before.nulls, 4) | shift_in(starts & zeros, before.leading_zeros, 1);
    return (array_block){
        .marks = {commas, separators, starts & zeros, nulls},
        .digits = digits,
        .starts = starts,
        .misplaced = (starts & commas) | (nulls & ~starts) | (no_digit & digits) |
                     (spaces & ~shift_in(commas, before.commas, 1)),
        .strangers = ~(separators | digits | letters),
    };
}

/* A label of more than SAFE_DIGITS digits has ten in a row in some block. */
static inline bool has_ten_in_a_row(uint64_t mask)
{
    uint64_t two = mask & mask >> 1;
    uint64_t four = two & two >> 2;
    return (four & four >> 4 & two >> 8) != 0;
}

/* Whether a label that reaches into the block at `at` is too long. */
static bool has_long_label(const char *at, const scanned_array *array)
{
    const char *from = at - array->text > SAFE_DIGITS ? at - SAFE_DIGITS : array->text;
    const char *end = array->limit - at > BLOCK_REACH ? at + BLOCK_REACH : array->limit;
    for (int run = 0; from < end && *from != ']'; from++) {
        run = is_digit(*from) ? run + 1 : 0;
        if (run > SAFE_DIGITS)
            return true;
    }
    return false;
}

typedef struct bit_writer {
    uint64_t *words;
    uint64_t count;
    uint64_t partial; /* the word being filled */
} bit_writer;

/* Appends a bit for each entry that starts in a block: set for a label, clear for a null. */
static inline void append_entries(bit_writer *to, uint64_t starts, uint64_t digits)
{
    uint64_t bits = pack_entries(starts, digits);
    uint64_t used = to->count % 64;
    uint64_t added = bit_count(starts);
    uint64_t word = to->partial | bits << used;
    to->words[to->count / 64] = word;
    to->count += added;
    uint64_t stays = ((used + added) >> 6) - 1; /* all ones, unless the word is now full */
    to->partial = (word & stays) | bits >> 1 >> (63 - used);
}

typedef struct array_scan {
    const char *at;
    uint64_t *starts;
    bit_writer shape;
    array_marks before;
} array_scan;

/* Takes blocks until one has a stranger or a misplaced character, and returns that one untaken. A
 * label that is too long gives an empty block. */
static ALWAYS_INLINE array_block take_blocks(array_scan *scan, const char null[4],
                                             const scanned_array *array)
{
    char spare[BLOCK_REACH];
    const char *limit = array->limit;
    for (;; scan->at += BLOCK_SIZE) {
        array_block next = classify(block_source(scan->at, limit, spare), null, scan->before);
        if (UNLIKELY(has_ten_in_a_row(next.digits)) && has_long_label(scan->at, array))
            return (array_block){0};
        if (next.strangers | next.misplaced)
            return next;
        *scan->starts++ = next.starts;
        append_entries(&scan->shape, next.starts, next.digits);
        scan->before = next.marks;
    }
}

static bool scan_array(const char *at, const char *limit, arena *memory, scanned_array *array)
{
    size_t longest = (size_t)(limit - at);
    uint64_t *starts = arena_take(memory, longest / BLOCK_SIZE + 1, sizeof *starts);
    if (!starts || !level_bits_reserve(&array->shape, longest / 2 + 1, memory))
        return false;
    array->text = at;
    array->limit = limit;
    array->starts = starts;

    array_scan scan = {.at = at,
                       .starts = starts,
                       .shape = {.words = array->shape.words},
                       .before = {.separators = UINT64_C(1) << 63}};
    array_block last = take_blocks(&scan, "null", array);
    if (last.strangers && scan.at + lowest_bit(last.strangers) < limit &&
        scan.at[lowest_bit(last.strangers)] == 'N')
        last = take_blocks(&scan, "None", array);
    blocks_done();
    if (!last.strangers)
        return false;

    unsigned length = lowest_bit(last.strangers);
    uint64_t inside = bits_below(length);
    array->end = scan.at + length;
    if (array->end == limit || *array->end != ']' || (last.misplaced & inside) ||
        ((last.starts >> length) & 1))
        return false;
    *scan.starts = last.starts & inside;
    append_entries(&scan.shape, last.starts & inside, last.digits);
    scan.shape.words[scan.shape.count / 64] = scan.shape.partial;
    array->shape.slots = scan.shape.count;
    return array->shape.slots <= MAX_NODES && level_bits_index(&array->shape) &&
           array->shape.nodes > 0;
}

#endif
