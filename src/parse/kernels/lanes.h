/* Several 64-bit words at once, by the compiler's own vectors. */
#ifndef PARSE_KERNELS_LANES_H
#define PARSE_KERNELS_LANES_H

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif

typedef uint64_t lanes __attribute__((vector_size(8 * LANES)));

static inline lanes lanes_load(const void *from)
{
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline void lanes_store(void *to, lanes stored)
{
    memcpy(to, &stored, sizeof stored);
}

static inline lanes lanes_numbered(void)
{
    static const uint64_t numbers[] = {0, 1, 2, 3};
    return lanes_load(numbers);
}

static inline uint64_t lanes_join(lanes parts)
{
    uint64_t all = 0;
    for (int i = 0; i < LANES; i++)
        all |= parts[i];
    return all;
}

#endif
