/* A block as two AVX2 registers. */
#ifndef PARSE_KERNELS_BLOCK_AVX2_H
#define PARSE_KERNELS_BLOCK_AVX2_H

#include <immintrin.h>
#include <stdint.h>

typedef struct block {
    __m256i low;
    __m256i high;
} block;

typedef block block_marks;

static inline block block_load(const char *at)
{
    return (block){_mm256_loadu_si256((const void *)at),
                   _mm256_loadu_si256((const void *)(at + 32))};
}

static inline block block_equal(block text, char c)
{
    __m256i wanted = _mm256_set1_epi8(c);
    return (block){_mm256_cmpeq_epi8(text.low, wanted), _mm256_cmpeq_epi8(text.high, wanted)};
}

/* The only comparison is signed, so move the digits to the top of that range. */
static inline block block_digits(block text)
{
    __m256i shift = _mm256_set1_epi8(INT8_MAX - '9');
    __m256i below = _mm256_set1_epi8(INT8_MAX - 10);
    return (block){_mm256_cmpgt_epi8(_mm256_add_epi8(text.low, shift), below),
                   _mm256_cmpgt_epi8(_mm256_add_epi8(text.high, shift), below)};
}

static inline block block_and(block a, block b)
{
    return (block){_mm256_and_si256(a.low, b.low), _mm256_and_si256(a.high, b.high)};
}

static inline block block_or(block a, block b)
{
    return (block){_mm256_or_si256(a.low, b.low), _mm256_or_si256(a.high, b.high)};
}

static inline block block_and_not(block a, block b)
{
    return (block){_mm256_andnot_si256(b.low, a.low), _mm256_andnot_si256(b.high, a.high)};
}

static inline uint64_t block_mask(block marks)
{
    return (uint32_t)_mm256_movemask_epi8(marks.low) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(marks.high) << 32;
}

static inline void block_store_mask(uint64_t *to, block_marks marks)
{
    int low = _mm256_movemask_epi8(marks.low);
    int high = _mm256_movemask_epi8(marks.high);
    memcpy(to, &low, sizeof low);
    memcpy((char *)to + sizeof low, &high, sizeof high);
}

#endif
