#include "io/zstd_checksum.h"

#include "base/bits.h"

enum { DESCRIPTOR_AT = 4, HAS_CHECKSUM = 1 << 2, CHECKSUM_SIZE = 4, STRIPE = 32 };

static const uint64_t primes[] = {0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9,
                                  0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5};

static uint64_t mix(uint64_t lane, uint64_t word)
{
    return rotate_left(lane + word * primes[1], 31) * primes[0];
}

static uint64_t hash_stripes(const char *at, size_t stripes)
{
    static const unsigned turns[] = {1, 7, 12, 18};
    uint64_t lanes[] = {primes[0] + primes[1], primes[1], 0, 0 - primes[0]};
    for (; stripes > 0; stripes--, at += STRIPE)
        for (size_t i = 0; i < 4; i++)
            lanes[i] = mix(lanes[i], load_le64(at + 8 * i));
    uint64_t hash = 0;
    for (size_t i = 0; i < 4; i++)
        hash += rotate_left(lanes[i], turns[i]);
    for (size_t i = 0; i < 4; i++)
        hash = (hash ^ mix(0, lanes[i])) * primes[0] + primes[3];
    return hash;
}

/* XXH64 with the seed 0, as RFC 8878 wants. */
static uint64_t hash_text(span text)
{
    uint64_t hash =
        text.length +
        (text.length >= STRIPE ? hash_stripes(text.at, text.length / STRIPE) : primes[4]);
    char tail[STRIPE + 8] = {0};
    size_t length = text.length % STRIPE;
    memcpy(tail, span_end(text) - length, length);
    size_t at = 0;
    for (; at + 8 <= length; at += 8)
        hash = rotate_left(hash ^ mix(0, load_le64(tail + at)), 27) * primes[0] + primes[3];
    for (; at + 4 <= length; at += 4)
        hash = rotate_left(hash ^ (uint32_t)load_le64(tail + at) * primes[0], 23) * primes[1] +
               primes[2];
    for (; at < length; at++)
        hash = rotate_left(hash ^ (uint8_t)tail[at] * primes[4], 11) * primes[0];
    hash = (hash ^ hash >> 33) * primes[1];
    hash = (hash ^ hash >> 29) * primes[2];
    return hash ^ hash >> 32;
}

void zstd_add_checksum(buffer *frame, span text)
{
    if (frame->length <= DESCRIPTOR_AT || (frame->bytes[DESCRIPTOR_AT] & HAS_CHECKSUM))
        return;
    char sum[8];
    store_le64(sum, hash_text(text));
    frame->bytes[DESCRIPTOR_AT] |= HAS_CHECKSUM;
    (void)buffer_append(frame, sum, CHECKSUM_SIZE);
}
