/* Seeded random numbers (SplitMix64), the same on every platform: `dice luck = {seed};` */
#ifndef SUPPORT_DICE_H
#define SUPPORT_DICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t dice_roll(dice *self)
{
    uint64_t mixed = self->state += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ (mixed >> 31);
}

static inline size_t dice_below(dice *self, size_t bound)
{
    return bound > 0 ? (size_t)(dice_roll(self) % bound) : 0;
}

static inline size_t dice_between(dice *self, size_t least, size_t most)
{
    return least + dice_below(self, most - least + 1);
}

static inline bool dice_one_in(dice *self, size_t chances)
{
    return dice_below(self, chances) == 0;
}

#define DICE_PICK(self, array) ((array)[dice_below(self, COUNT_OF(array))])

#endif
