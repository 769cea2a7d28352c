/* Tables that the compiler fills in: a list of f(i) for so many values of i. */
#ifndef BASE_TABLES_H
#define BASE_TABLES_H

#define FOR_4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define FOR_16(f, i) FOR_4(f, i), FOR_4(f, (i) + 4), FOR_4(f, (i) + 8), FOR_4(f, (i) + 12)
#define FOR_64(f, i) FOR_16(f, i), FOR_16(f, (i) + 16), FOR_16(f, (i) + 32), FOR_16(f, (i) + 48)
#define FOR_256(f) FOR_64(f, 0), FOR_64(f, 64), FOR_64(f, 128), FOR_64(f, 192)

/* The set bits among the lowest four. */
#define BITS_IN_4(i) (((i)&1) + ((i) >> 1 & 1) + ((i) >> 2 & 1) + ((i) >> 3 & 1))

#ifdef __AVX2__
#include <immintrin.h>

/* f of each byte of `indices`, which are below 16. */
#define LOOK_UP(f, indices) \
    _mm256_shuffle_epi8(_mm256_setr_epi8(FOR_16(f, 0), FOR_16(f, 0)), indices)
#endif

#endif
