/* SipHash-1-3 with a 128-bit result (Aumasson and Bernstein). Without the key, nobody can prepare
 * messages that collide. */
#ifndef BASE_SIPHASH_H
#define BASE_SIPHASH_H

#include <stdint.h>

#include "base/span.h"

typedef struct hash128 {
    uint64_t low;
    uint64_t high;
} hash128;

/* A key that cannot be foreseen. */
hash128 siphash_random_key(void);

/* Of the message that is `prefix`, as eight bytes with the lowest first, and then `rest`. */
hash128 siphash(hash128 key, uint64_t prefix, span rest);

#endif
