#include "base/siphash.h"

#include <sys/random.h>
#include <time.h>

#include "base/bits.h"

typedef struct sip_state {
    uint64_t a, b, c, d;
} sip_state;

static inline sip_state mix(sip_state s)
{
    s.a += s.b;
    s.c += s.d;
    s.b = rotate_left(s.b, 13) ^ s.a;
    s.d = rotate_left(s.d, 16) ^ s.c;
    s.a = rotate_left(s.a, 32) + s.d;
    s.c += s.b;
    s.b = rotate_left(s.b, 17) ^ s.c;
    s.d = rotate_left(s.d, 21) ^ s.a;
    s.c = rotate_left(s.c, 32);
    return s;
}

static inline sip_state absorb(sip_state s, uint64_t word)
{
    s.d ^= word;
    s = mix(s);
    s.a ^= word;
    return s;
}

static inline uint64_t squeeze(sip_state *s)
{
    *s = mix(mix(mix(*s)));
    return s->a ^ s->b ^ s->c ^ s->d;
}

hash128 siphash(hash128 key, uint64_t prefix, span rest)
{
    sip_state s = {key.low ^ UINT64_C(0x736F6D6570736575),
                   key.high ^ UINT64_C(0x646F72616E646F6D) ^ 0xEE,
                   key.low ^ UINT64_C(0x6C7967656E657261), key.high ^ UINT64_C(0x7465646279746573)};
    s = absorb(s, prefix);
    size_t at = 0;
    for (; at + 8 <= rest.length; at += 8)
        s = absorb(s, load_le64(rest.at + at));
    uint64_t last = 0;
    if (at > 0) /* the last eight bytes, less those that are taken already */
        last = load_le64(span_end(rest) - 8) >> 8 >> (56 - 8 * (rest.length - at));
    else
        for (size_t i = 0; i < rest.length; i++)
            last |= (uint64_t)(unsigned char)rest.at[i] << 8 * i;
    s = absorb(s, last | (uint64_t)(sizeof prefix + rest.length) << 56);

    hash128 hash;
    s.c ^= 0xEE;
    hash.low = squeeze(&s);
    s.b ^= 0xDD;
    hash.high = squeeze(&s);
    return hash;
}

/* Where the system gives no random bytes, the time and an address will do. */
hash128 siphash_random_key(void)
{
    hash128 key;
    if (getrandom(&key, sizeof key, GRND_NONBLOCK) == sizeof key)
        return key;
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    return (hash128){(uint64_t)now.tv_nsec << 32 ^ (uint64_t)now.tv_sec, (uintptr_t)&key};
}
