/* The functions of io/gzip/inflate_kernel.h. The flags of the file that includes this choose the
 * instructions. */
#ifndef IO_GZIP_KERNELS_LOOPS_H
#define IO_GZIP_KERNELS_LOOPS_H

#include "io/gzip/inflate_kernel.h"

/* A dynamic block's header starts, lowest bit first:
 *
 *     BFINAL (1)  BTYPE (2)  HLIT (5)  HDIST (5)  HCLEN (4)  precode lengths (3 each)
 *
 * This sets a bit for each of 48 places where the first three bits are 0, 0, 1 (dynamic, not the
 * last) and neither HLIT nor HDIST is 30 or 31, which would have four ones on top. The last
 * place needs 47 + 13 bits of `word`, more than one bits_at gives. */
static inline uint64_t candidate_mask(uint64_t word)
{
    uint64_t four_ones = word & word >> 1 & word >> 2 & word >> 3;
    return ~(word | word >> 1 | four_ones >> 4 | four_ones >> 9) & word >> 2 & bits_below(48);
}

/* Whether the Kraft sum of the precode's up to 19 lengths is exactly 1. Noise seldom passes. */
static inline bool has_complete_precode(const char *input, size_t bit, const uint16_t *kraft_sums)
{
    enum { COUNT_AT = 13, LENGTHS_AT = 17 };
    uint32_t count = 4 + (bits_at(input, bit + COUNT_AT) & 15);
    uint64_t lengths = low_bits(bits_at(input, bit + LENGTHS_AT), 3 * count);
    unsigned sum = 0;
#pragma GCC unroll 5
    for (unsigned at = 0; at < 57; at += 12)
        sum += kraft_sums[(lengths >> at) & 0xFFF];
    return sum == 128;
}

/* In noise, 1/8 * (15/16)^2 of the places pass the mask: one in nine. Those of 16 words are
 * listed first, eight at a time whether there are so many or not, since a branch for each could
 * not be predicted. The pattern 0, 0, 1 cannot overlap itself, so at most a third of the places
 * are listed, and at most SURPLUS entries are written beyond them. */
static size_t find_candidate(const char *input, size_t bit, size_t end,
                             const uint16_t kraft_sums[1 << 12])
{
    enum { PLACES = 48 * 16, SURPLUS = 8 };
    for (; bit < end; bit += PLACES) {
        uint16_t listed[PLACES / 3 + SURPLUS];
        size_t count = 0;
        for (unsigned at = 0; at < PLACES && bit + at < end; at += 48) {
            uint64_t mask =
                candidate_mask(bits_at(input, bit + at) | bits_at(input, bit + at + 8) << 8);
            uint16_t *to = listed + count;
            count += bit_count(mask);
            do {
#pragma GCC unroll 8
                for (int i = 0; i < SURPLUS; i++, mask &= mask - 1)
                    *to++ = (uint16_t)(at + lowest_bit(mask | UINT64_C(1) << 63));
            } while (mask);
        }
        for (size_t i = 0; i < count; i++)
            if (has_complete_precode(input, bit + listed[i], kraft_sums))
                return bit + listed[i] < end ? bit + listed[i] : end;
    }
    return end;
}

/* Returns how many streams took the step. None depends on another, so the processor can overlap
 * them, but only as far as its scheduler holds instructions that wait. So the step is in three
 * stages, each taken by all streams in turn: when a stream's next stage is issued, its last one
 * has about finished. */
static ALWAYS_INLINE size_t take_step(const decode_tables *tables, unsigned width,
                                      const char *input, size_t bit[STREAMS], lz_token *first)
{
    uint64_t bits[STREAMS];
    unsigned used[STREAMS];
#pragma GCC unroll 8
    for (size_t i = 0; i < STREAMS; i++) {
        bits[i] = bits_at(input, bit[i]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < STREAMS; i++) {
        decoded one = decode_by_table(tables, width, &bits[i]);
        first[i * STREAM_TOKENS] = one.found;
        used[i] = one.used;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < STREAMS; i++) {
        decoded two = decode_by_table(tables, width, &bits[i]);
        first[i * STREAM_TOKENS + 1] = two.found;
        size_t both = used[i] + two.used;
        if (UNLIKELY(both >= NOT_IN_TABLE))
            return i;
        bit[i] += both;
    }
    return STREAMS;
}

static size_t decode_streams(const decode_tables *tables, const char *input,
                             stream_positions *progress, lz_token *tokens)
{
    const unsigned width = tables->width;
    const lz_token *end = tokens + progress->most;
    lz_token *at = tokens + progress->count;
    size_t stepped;
    while ((stepped = take_step(tables, width, input, progress->bit, at)) == STREAMS &&
           (at += STEP_TOKENS) < end)
        ;
    progress->count = (size_t)(at - tokens);
    return stepped;
}

#ifdef __AVX2__
typedef char text_vector __attribute__((vector_size(32), aligned(1), may_alias));
#else
typedef char text_vector __attribute__((vector_size(16), aligned(1), may_alias));
#endif

/* Copies SHORT_COPY cells, and reads all before it writes any. What lands beyond the token's length
 * is rubbish, which the next token overwrites. */
static ALWAYS_INLINE void copy_short(char *to, const char *from, cell_size cell)
{
    text_vector held[SHORT_COPY * WIDE_CELLS / sizeof(text_vector)];
    const size_t count = (size_t)SHORT_COPY * cell / sizeof(text_vector);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        held[i] = ((const text_vector *)from)[i];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        ((text_vector *)to)[i] = held[i];
}

/* A match from less far back than its length repeats itself, and a copy gets only `to - from`
 * bytes right. So the first loop doubles the pattern until it is a whole copy long. */
static ALWAYS_INLINE void copy_long(char *to, const char *from, const char *end, cell_size cell)
{
    const ptrdiff_t step = (ptrdiff_t)cell * SHORT_COPY;
    for (; to < end && to - from < step; to += to - from)
        copy_short(to, from, cell);
    for (; to < end; to += step, from += step)
        copy_short(to, from, cell);
}

/* Hides from the compiler where a value came from. gcc would else merge the choice of a token's
 * source with the test that follows it, and make a branch of both. */
#define OPAQUE(value) __asm__("" : "+r"(value))

/* The source is chosen without a branch. The one branch is for a match that is long or overlaps
 * itself: its length is at least its distance, just when adding the negative offset carries. A
 * literal's offset is small and positive, and never does. */
static ALWAYS_INLINE char *expand_token(lz_token token, const char *literals, char *out,
                                        cell_size cell)
{
    ptrdiff_t offset = token_offset(token);
    size_t length = token >> 16;
    const char *base = offset < 0 ? out : literals;
    OPAQUE(base);
    OPAQUE(offset);
    const char *from = base + offset * (ptrdiff_t)cell;
    if (UNLIKELY((size_t)offset + length < length)) {
        length = token_length(token);
        copy_long(out, from, out + length * cell, cell);
    } else {
        copy_short(out, from, cell);
    }
    return out + length * cell;
}

static ALWAYS_INLINE char *expand(token_run *run, const char *literals, char *out,
                                  const char *limit, cell_size cell)
{
    lz_token *at = run->at;
    for (size_t groups = (size_t)(run->end - at) / TOKEN_GROUP; groups > 0 && out < limit; groups--)
#pragma GCC unroll 8
        for (size_t i = 0; i < TOKEN_GROUP; i++)
            out = expand_token(*at++, literals, out, cell);
    while (at < run->end && out < limit)
        out = expand_token(*at++, literals, out, cell);
    run->at = at;
    return out;
}

static char *expand_bytes(token_run *run, const char *literals, char *out, const char *limit)
{
    return expand(run, literals, out, limit, BYTE_CELLS);
}

static char *expand_wide(token_run *run, const char *literals, char *out, const char *limit)
{
    return expand(run, literals, out, limit, WIDE_CELLS);
}

#if defined(__AVX2__) || defined(__ARM_NEON) /* which load a byte straight into a vector */
typedef uint8_t byte_vector __attribute__((vector_size(16)));

static inline byte_vector look_up_vector(const uint16_t *cells, const uint8_t *bytes)
{
    byte_vector found = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < sizeof found; i += 2) {
        uint32_t pair;
        memcpy(&pair, cells + i, sizeof pair);
        found[i] = bytes[pair & 0xFFFF];
        found[i + 1] = bytes[pair >> 16];
    }
    return found;
}
#else
typedef uint64_t byte_vector;

static inline byte_vector look_up_vector(const uint16_t *cells, const uint8_t *bytes)
{
    byte_vector found = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof found; i++)
        found |= (uint64_t)bytes[cells[i]] << (8 * i);
    return little_endian(found);
}
#endif

/* Bytes and markers go through the same table, so it does not matter how many markers remain. */
static void resolve(const uint16_t *cells, size_t count, const uint8_t *bytes, char *to)
{
    size_t at = 0;
    for (; at + sizeof(byte_vector) <= count; at += sizeof(byte_vector)) {
        byte_vector found = look_up_vector(cells + at, bytes);
        memcpy(to + at, &found, sizeof found);
    }
    for (; at < count; at++)
        to[at] = (char)bytes[cells[at]];
}

#define INFLATE_KERNEL                                                     \
    {                                                                      \
        find_candidate, decode_streams, expand_bytes, expand_wide, resolve \
    }

#endif
