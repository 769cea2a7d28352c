/* Packs the entries of some blocks into one bit each: set for a label, clear for a null.
 *
 * That is what `pext` does, but older AMD processors run it slowly and Arm has none. Entries never
 * start at neighbouring bytes, so two bits are enough to say what two bytes hold. A table then
 * gives the packed bits of several bytes, and the power of two that makes room for them.
 *
 * prepare_packing works on VECTOR_WORDS blocks, and finish_packing on what it gave for one. */
#ifndef PARSE_KERNELS_PACK_ENTRIES_H
#define PARSE_KERNELS_PACK_ENTRIES_H

#include "base/bits.h"
#include "base/tables.h"
#include "base/vector.h"

#ifdef HAS_PEXT

static inline word_vector prepare_packing(word_vector starts, word_vector digits)
{
    (void)starts;
    return digits;
}

static inline uint64_t finish_packing(uint64_t starts, uint64_t prepared)
{
    return _pext_u64(prepared, starts);
}

#else

/* Two bits are 0 for no entry, 3 for a null, and else a label. */
#define SCALE_OF_2(code) (((code)&3) == 0 ? 1 : 2)
#define SCALE_OF_4(code) (SCALE_OF_2(code) * SCALE_OF_2((code) >> 2))
#define SCALE_OF_8(code) (SCALE_OF_4(code) * SCALE_OF_4((code) >> 4))
#define BITS_OF_2(code) (((code) ^ (code) >> 1) & 1)
#define BITS_OF_4(code) (BITS_OF_2(code) + SCALE_OF_2(code) * BITS_OF_2((code) >> 2))
#define BITS_OF_8(code) (BITS_OF_4(code) + SCALE_OF_4(code) * BITS_OF_4((code) >> 4))

static inline word_vector codes_of(word_vector starts, word_vector digits)
{
    word_vector nulls = starts & ~digits;
    nulls = (nulls | nulls >> 1) & EACH_BYTE(0x55);
    return starts | nulls | nulls << 1;
}

#ifdef __AVX2__

/* Shifts two entries' bits (bits 0 and 1 of the index) past the entries before them, by a scale of
 * 1, 2 or 4 (bits 2 and 3, where 3 stands for 4). */
#define SCALED(index) (((index)&3) * ((index) >> 2 == 3 ? 4 : (index) >> 2))
#define SCALE_INDEX(code) ((SCALE_OF_4(code) == 4 ? 3 : SCALE_OF_4(code)) << 2)
#define COUNT_OF_4(code) (SCALE_OF_4(code) / 2)
#define POWER(count) (1 << ((count)&7) & 0x7F)

/* Joins neighbouring halves into bytes, those into pairs and fours, and last the two fours. */
static inline word_vector prepare_packing(word_vector starts, word_vector digits)
{
    word_vector codes = codes_of(starts, digits);
    __m256i low = (__m256i)(codes & EACH_BYTE(0x0F));
    __m256i high = (__m256i)(codes >> 4 & EACH_BYTE(0x0F));
    __m256i bits = LOOK_UP(BITS_OF_4, low) |
                   LOOK_UP(SCALED, LOOK_UP(BITS_OF_4, high) | LOOK_UP(SCALE_INDEX, low));
    __m256i counts = _mm256_add_epi8(LOOK_UP(COUNT_OF_4, low), LOOK_UP(COUNT_OF_4, high));
    bits = _mm256_maddubs_epi16(_mm256_slli_epi16(LOOK_UP(POWER, counts), 8) | _mm256_set1_epi16(1),
                                bits);
    counts = _mm256_maddubs_epi16(counts, _mm256_set1_epi8(1));
    __m256i low_pairs = _mm256_set1_epi32(0xFFFF);
    bits = (bits & low_pairs) | _mm256_sllv_epi32(_mm256_srli_epi32(bits, 16), counts & low_pairs);
    counts = _mm256_madd_epi16(counts, _mm256_set1_epi64x(0x00010001));
    return ((word_vector)bits & UINT32_MAX) |
           (word_vector)_mm256_sllv_epi64(_mm256_srli_epi64(bits, 32), counts);
}

static inline uint64_t finish_packing(uint64_t starts, uint64_t prepared)
{
    (void)starts;
    return prepared;
}

#else

static inline word_vector prepare_packing(word_vector starts, word_vector digits)
{
    return codes_of(starts, digits);
}

static inline uint64_t finish_packing(uint64_t starts, uint64_t codes)
{
    static const uint32_t tables[2][256] = {{FOR_256(SCALE_OF_8)}, {FOR_256(BITS_OF_8)}};
    (void)starts;
    uint32_t packed = 0;
#pragma GCC unroll 8
    for (int at = 56; at >= 0; at -= 8)
        packed = packed * tables[0][(codes >> at) & 0xFF] + tables[1][(codes >> at) & 0xFF];
    return packed;
}

#endif
#endif

#endif
