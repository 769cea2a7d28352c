/* Checks text against the grammar of an array's inside, and finds its entries, without converting a
 * label or knowing where any array is. No branch depends on the text.
 *
 * The first pass makes a mask of each kind of character. In the second the grammar is a few shifts
 * of those, for several blocks at once: "a digit after a zero that starts an entry" is
 * ((separators << 2) & (zeros << 1)) & digits. The third strings the entries' bits together. */
#ifndef PARSE_KERNELS_INDEX_TEXT_H
#define PARSE_KERNELS_INDEX_TEXT_H

#include "base/compiler.h"
#include "base/number.h"
#include "parse/kernels/block.h"
#include "parse/kernels/pack_entries.h"
#include "parse/text_index.h"

/* Making a mask costs more than comparing, so five kinds share three. A marked digit is a zero, a
 * marked separator a space, and anything else that is marked the start of a null. */
enum { DIGITS, SEPARATORS, MARKED };

/* Each has the mask of the block before in its first word. */
typedef uint64_t mask_planes[INDEX_PLANES][1 + INDEX_BLOCKS];

static ALWAYS_INLINE void classify(const char *at, const char null[4], mask_planes planes,
                                   size_t index)
{
    block text = block_load(at);
    block_marks spaces = block_equal(text, ' ');
    block_marks nulls =
        block_and(block_and(block_equal(text, null[0]), block_equal(block_load(at + 1), null[1])),
                  block_and(block_equal(block_load(at + 2), null[2]),
                            block_equal(block_load(at + 3), null[3])));
    block_store_mask(&planes[DIGITS][index], block_digits(text));
    block_store_mask(&planes[SEPARATORS][index], block_or(block_equal(text, ','), spaces));
    block_store_mask(&planes[MARKED][index],
                     block_or(block_or(block_equal(text, '0'), spaces), nulls));
}

static inline void classify_all(const text_index *self, mask_planes planes)
{
    const char *null = self->is_python ? "None" : "null";
    const char letters[4] = {null[0], null[1], null[2], null[3]};
    const char *at = self->text;
    size_t left = (size_t)(self->limit - at);
    size_t whole = left < BLOCK_REACH ? 0 : (left - BLOCK_REACH) / BLOCK_SIZE + 1;
    size_t blocks = self->blocks;
    size_t index = 0;
    for (; index < (whole < blocks ? whole : blocks); index++)
        classify(at + index * BLOCK_SIZE, letters, planes, index + 1);
    for (char spare[BLOCK_REACH]; index < blocks; index++)
        classify(block_source(at + (index * BLOCK_SIZE < left ? index * BLOCK_SIZE : left),
                              self->limit, spare),
                 letters, planes, index + 1);
}

typedef struct kinds {
    lanes digits;
    lanes separators;
    lanes spaces;
    lanes zeros;
    lanes nulls;
} kinds;

static ALWAYS_INLINE kinds kinds_at(mask_planes planes, size_t index)
{
    lanes digits = lanes_load(&planes[DIGITS][index]);
    lanes separators = lanes_load(&planes[SEPARATORS][index]);
    lanes marked = lanes_load(&planes[MARKED][index]);
    return (kinds){digits, separators, marked & separators, marked & digits,
                   marked & ~(digits | separators)};
}

static inline lanes shift_in(lanes mask, lanes before, int count)
{
    return mask << count | before >> (64 - count);
}

/* Marks each digit that follows SAFE_DIGITS others within its word. */
static inline lanes beyond_safe_digits(lanes digits)
{
    _Static_assert(SAFE_DIGITS == 18, "the shifts count to this");
    lanes two = digits & digits << 1;
    lanes four = two & two << 2;
    lanes eight = four & four << 4;
    return eight & eight << 8 & four << 15;
}

/* Returns a bit for each block that has a stop. */
static inline uint64_t check_grammar(text_index *self, mask_planes planes, uint64_t *prepared)
{
    lanes stop_blocks = {0};
    lanes block_bits = 1 << lanes_numbered();
    for (size_t i = 0, blocks = self->blocks; i < blocks; i += LANES, block_bits <<= LANES) {
        kinds now = kinds_at(planes, i + 1);
        kinds before = kinds_at(planes, i);
        lanes after_separator = shift_in(now.separators, before.separators, 1);
        lanes after_comma = after_separator & ~shift_in(now.spaces, before.spaces, 1);
        lanes starts = after_separator & ~now.separators;
        lanes after_null = shift_in(now.nulls, before.nulls, 4);
        lanes after_zero =
            shift_in(now.zeros, before.zeros, 1) & shift_in(now.separators, before.separators, 2);
        lanes spilt = before.nulls >> 60;
        lanes letters = ((now.nulls << 4) - now.nulls) | ((spilt << 4) - spilt) >> 4;
        lanes stops = ~(now.digits | now.separators | letters) | (now.nulls & ~starts) |
                      ((after_null | after_zero) & now.digits) | (now.spaces & ~after_comma) |
                      (now.separators & ~now.spaces & after_separator) |
                      beyond_safe_digits(now.digits) |
                      beyond_safe_digits(shift_in(now.digits, before.digits, 32)) >> 32;
        lanes_store(&self->stops[i], stops);
        lanes_store(&self->starts[i], starts);
        lanes_store(&prepared[i], prepare_packing(starts, now.digits));
        stop_blocks |= block_bits & ~(lanes)(stops == 0);
    }
    return lanes_join(stop_blocks);
}

static inline void string_entries(text_index *self, const uint64_t *prepared)
{
    uint64_t count = 0;
    uint64_t pending = 0;
    for (size_t i = 0, blocks = self->blocks; i < blocks; i++) {
        uint64_t starts = self->starts[i];
        self->before[i] = (uint32_t)count;
        pending |= finish_packing(starts, prepared[i]) << count % 8;
        store_le64(&self->is_label[8 + count / 8], pending);
        uint64_t filled = count % 8 + bit_count(starts);
        count += bit_count(starts);
        pending >>= filled & ~UINT64_C(7);
    }
    self->before[self->blocks] = (uint32_t)count;
}

/* Indexes from `at`, which if `goes_on` is where the last index ended. */
static void index_text(text_index *self, const char *at, const char *limit, bool goes_on)
{
    enum { LEAST_BLOCKS = 4 };
    size_t wanted = 4 * self->blocks_used >= self->blocks ? 2 * self->blocks : self->blocks / 2;
    size_t there = (size_t)(limit - at) / BLOCK_SIZE;
    wanted = wanted < there ? wanted : there;
    self->blocks =
        wanted < INDEX_BLOCKS ? wanted / LEAST_BLOCKS * LEAST_BLOCKS + LEAST_BLOCKS : INDEX_BLOCKS;
    self->blocks_used = 0;
    self->text = at;
    self->limit = limit;

    mask_planes planes;
    uint64_t prepared[INDEX_BLOCKS];
    for (int plane = 0; plane < INDEX_PLANES; plane++)
        planes[plane][0] = goes_on ? self->last_planes[plane] : 0;
    classify_all(self, planes);
    for (int plane = 0; plane < INDEX_PLANES; plane++)
        self->last_planes[plane] = planes[plane][self->blocks];
    self->stop_blocks = check_grammar(self, planes, prepared);
    string_entries(self, prepared);
}

#endif
