/* Several 64-bit words at once, by the compiler's own vectors. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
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

#endif
