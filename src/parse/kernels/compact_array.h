/* Copies the inside of an array without what pretty-printers and data frames add to it: white
 * space round its entries, and the .0 of a label that went through a float. The copy is then
 * scanned like any other array, which refuses whatever else it holds. No branch depends on the
 * text. */
#ifndef PARSE_KERNELS_COMPACT_ARRAY_H
#define PARSE_KERNELS_COMPACT_ARRAY_H

#include "base/bits.h"
#include "base/tables.h"
#include "parse/kernels/find_bounds.h"

/* For each mask of eight bits, the numbers of those that are set, a byte for each. */
#define SET_BELOW(mask, bit) \
    (BITS_IN_4((mask) & ((1 << (bit)) - 1)) + BITS_IN_4(((mask) & ((1 << (bit)) - 1)) >> 4))
#define PLACED(mask, bit) ((uint64_t)((mask) >> (bit)&1) * (bit) << 8 * SET_BELOW(mask, bit))
#define SET_BITS(mask)                                                                         \
    (PLACED(mask, 1) | PLACED(mask, 2) | PLACED(mask, 3) | PLACED(mask, 4) | PLACED(mask, 5) | \
     PLACED(mask, 6) | PLACED(mask, 7))

/* Of eight bytes, writes those whose bit is set, and then some more. */
static ALWAYS_INLINE void copy_chosen(char *to, const char *from, uint8_t chosen)
{
#if defined(KERNEL_AVX2) || defined(KERNEL_AVX512) || defined(KERNEL_NEON)
    static const uint64_t orders[256] = {FOR_256(SET_BITS)};
#endif
#if defined(KERNEL_AVX2) || defined(KERNEL_AVX512)
    _mm_storel_epi64((void *)to, _mm_shuffle_epi8(_mm_loadl_epi64((const void *)from),
                                                  _mm_loadl_epi64((const void *)&orders[chosen])));
#elif defined(KERNEL_NEON)
    vst1_u8((uint8_t *)to, vtbl1_u8(vld1_u8((const uint8_t *)from), vcreate_u8(orders[chosen])));
#else
    for (int i = 0; i < 8; i++) {
        *to = from[i];
        to += chosen >> i & 1;
    }
#endif
}

static inline block_marks block_white(block text)
{
    return block_or(block_either(text, ' ', '\n'), block_either(text, '\t', '\r'));
}

/* Each is a bit that one block hands to the next. */
typedef struct compaction_carries {
    uint64_t digit;
    uint64_t entry;
    uint64_t point;
    uint64_t gap;
} compaction_carries;

/* Returns the bytes to keep. Sets *joined to any that only white space keeps from an entry. */
static ALWAYS_INLINE uint64_t choose_bytes(const char *from, compaction_carries *carries,
                                           uint64_t *joined)
{
    block text = block_load(from);
    block after = block_load(from + 2);
    uint64_t white = block_mask(block_white(text));
    uint64_t entries = ~(white | block_mask(block_equal(text, ',')));
    uint64_t digits = block_mask(block_digits(text));
    uint64_t points = block_mask(block_and(
                          block_and(block_equal(text, '.'), block_equal(block_load(from + 1), '0')),
                          block_or(block_white(after), block_either(after, ',', ']')))) &
                      (digits << 1 | carries->digit);

    /* Adding the first bit of a run of white space to the run carries into what follows it. */
    uint64_t sum;
    bool overflowed = __builtin_add_overflow(white, (entries << 1 | carries->entry) & white, &sum);
    overflowed |= __builtin_add_overflow(sum, carries->gap, &sum);
    *joined = sum & entries;

    uint64_t dropped = white | points | points << 1 | carries->point;
    *carries = (compaction_carries){digits >> 63, entries >> 63, points >> 63, overflowed};
    return ~dropped;
}

static char *compact_array(const char *at, const char *closer, const char *limit, char *to)
{
    char spare[BLOCK_REACH];
    compaction_carries carries = {0};
    uint64_t all_joined = 0;
    for (; at < closer; at += BLOCK_SIZE) {
        const char *from = block_source(at, limit, spare);
        uint64_t inside =
            closer - at < BLOCK_SIZE ? bits_below((uint64_t)(closer - at)) : UINT64_MAX;
        uint64_t joined;
        uint64_t chosen = choose_bytes(from, &carries, &joined) & inside;
        all_joined |= joined & inside;
#pragma GCC unroll 8
        for (size_t i = 0; i < BLOCK_SIZE; i += 8) {
            copy_chosen(to, from + i, (uint8_t)(chosen >> i));
            to += bit_count((uint8_t)(chosen >> i));
        }
    }
    blocks_done();
    return all_joined ? NULL : to;
}

/* With its comma, one cannot overlap the next. Each stretch between them is copied as a whole
 * block, whose surplus the next overwrites. */
static char *respell_nans(const char *at, const char *end, char *to)
{
    static const char missing[] = {',', 'n', 'u', 'l', 'l'};
    const char *from = at;
    for (; at < end; at += BLOCK_SIZE) {
        block first = block_load(at + 1);
        block last = block_load(at + 3);
        uint64_t found = block_mask(block_and(
            block_and(block_equal(block_load(at), ','), block_equal(block_load(at + 2), 'a')),
            block_or(block_and(block_equal(first, 'N'), block_equal(last, 'N')),
                     block_and(block_equal(first, 'n'), block_equal(last, 'n')))));
        for (; found; found &= found - 1) {
            const char *comma = at + lowest_bit(found);
            memcpy(to, from, BLOCK_SIZE);
            to += comma - from;
            memcpy(to, missing, sizeof missing);
            to += sizeof missing;
            from = comma + strlen(",NaN");
        }
        if (from < at + BLOCK_SIZE) {
            memcpy(to, from, BLOCK_SIZE);
            to += at + BLOCK_SIZE - from;
            from = at + BLOCK_SIZE;
        }
    }
    blocks_done();
    return to - (from - end);
}

#endif
