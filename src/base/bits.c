#include "base/bits.h"

#include "base/tables.h"

#define BITS_BELOW(i, bit) (BITS_IN_4((i) % (1 << (bit))) + BITS_IN_4((i) % (1 << (bit)) >> 4))
#define PLACE(i, bit) (((i) >> (bit)&1U) * (bit) << 4 * BITS_BELOW(i, bit))
#define PLACES(i)                                                                        \
    (PLACE(i, 1) | PLACE(i, 2) | PLACE(i, 3) | PLACE(i, 4) | PLACE(i, 5) | PLACE(i, 6) | \
     PLACE(i, 7))

const uint32_t places_of_bits[256] = {FOR_256(PLACES)};
