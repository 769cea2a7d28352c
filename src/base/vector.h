/* Several 64-bit words at once, by the compiler's own vectors. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

#include "base/bits.h"

#ifdef __AVX2__
#include <immintrin.h>

enum { VECTOR_WORDS = 4 };
#else
enum { VECTOR_WORDS = 2 };
#endif

typedef uint64_t word_vector __attribute__((vector_size(8 * VECTOR_WORDS)));

typedef uint32_t count_vector __attribute__((vector_size(8 * VECTOR_WORDS)));

static inline word_vector vector_load(const void *from)
{
    word_vector loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline word_vector vector_load_le(const void *from)
{
    word_vector loaded = vector_load(from);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (int i = 0; i < VECTOR_WORDS; i++)
        loaded[i] = little_endian(loaded[i]);
#endif
    return loaded;
}

static inline void vector_store(void *to, word_vector stored)
{
    memcpy(to, &stored, sizeof stored);
}

static inline word_vector vector_numbered(void)
{
    static const uint64_t numbers[] = {0, 1, 2, 3};
    return vector_load(numbers);
}

static inline uint64_t vector_sum(word_vector parts)
{
    uint64_t all = 0;
    for (int i = 0; i < VECTOR_WORDS; i++)
        all += parts[i];
    return all;
}

/* How many of `count` values are at most `bound`. It reads `most` of them, which is 8 or 16. */
static inline uint32_t count_up_to(const uint32_t *values, uint32_t count, size_t most,
                                   uint32_t bound)
{
    uint32_t found = 0;
#ifdef __AVX2__
#pragma GCC unroll 2
    for (size_t i = 0; i < most; i += 8)
        found |=
            (uint32_t)_mm256_movemask_ps((__m256)((count_vector)vector_load(values + i) <= bound))
            << i;
    return bit_count(low_bits(found, count));
#else
    for (uint32_t i = 0; i < most; i++)
        found += (i < count) & (values[i] <= bound);
    return found;
#endif
}

#endif
