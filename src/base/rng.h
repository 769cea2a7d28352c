/* Random numbers that are the same on every platform: SplitMix64, and integers only.
 *
 * The text of every corpus depends on each draw and on their order, so neither may ever change.
 * Never draw twice in one expression, since C leaves the order open. */
#ifndef BASE_RNG_H
#define BASE_RNG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/bits.h"
#include "base/compiler.h"

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *self)
{
    uint64_t word = self->state += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ (word >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94D049BB133111EB);
    return word ^ (word >> 31);
}

/* The `stream`-th of a seed's sequences. Neighbouring seeds and streams are unrelated. */
static inline rng rng_start(uint64_t seed, uint64_t stream)
{
    rng mixer = {seed};
    mixer.state = rng_next(&mixer) + stream;
    return (rng){rng_next(&mixer)};
}

static inline bool rng_coin(rng *self)
{
    return rng_next(self) >> 63;
}

/* Each value below `bound`, which is not 0, is exactly as likely. */
static inline uint64_t rng_below(rng *self, uint64_t bound)
{
    uint64_t drawn;
    if (UNLIKELY(bound > UINT32_MAX)) {
        do
            drawn = rng_next(self) >> (63 - highest_bit(bound));
        while (drawn >= bound);
        return drawn;
    }
    /* Lemire's method: scale by multiplying, and draw again on the 2^32 % bound values that would
     * make some results likelier than others. */
    do
        drawn = (rng_next(self) >> 32) * bound;
    while (UNLIKELY((uint32_t)drawn < bound) && (uint32_t)drawn < (UINT64_C(1) << 32) % bound);
    return drawn >> 32;
}

#endif
