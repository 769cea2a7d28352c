/* A block as one AVX-512 register, whose comparisons give masks at once. */
#ifndef PARSE_KERNELS_BLOCK_AVX512_H
#define PARSE_KERNELS_BLOCK_AVX512_H

#include <immintrin.h>
#include <stdint.h>

typedef __m512i block;
typedef __mmask64 block_marks;

static inline block block_load(const char *at)
{
    return _mm512_loadu_si512(at);
}

static inline block_marks block_equal(block text, char c)
{
    return _mm512_cmpeq_epi8_mask(text, _mm512_set1_epi8(c));
}

static inline block_marks block_digits(block text)
{
    return _mm512_cmplt_epu8_mask(_mm512_sub_epi8(text, _mm512_set1_epi8('0')),
                                  _mm512_set1_epi8(10));
}

static inline block_marks block_and(block_marks a, block_marks b)
{
    return a & b;
}

static inline block_marks block_or(block_marks a, block_marks b)
{
    return a | b;
}

static inline block_marks block_and_not(block_marks a, block_marks b)
{
    return a & ~b;
}

static inline uint64_t block_mask(block_marks marks)
{
    return marks;
}

static inline void block_store_mask(uint64_t *to, block_marks marks)
{
    *to = block_mask(marks);
}

#endif
