#include "io/gzip/finder.h"

#include "io/gzip/codes.h"
#include "io/gzip/framing.h"

enum {
    SEARCH_STEP = 6 << 10, /* bytes that are searched for both kinds, before the next are */
    CANDIDATE_REACH = 24
};

static size_t find_dynamic_block(const chunk_kernel *with, const uint16_t *shares, span input,
                                 size_t from, size_t to)
{
    if (to + CANDIDATE_REACH > input.length)
        to = input.length > CANDIDATE_REACH ? input.length - CANDIDATE_REACH : 0;
    for (size_t bit = 8 * from;
         (bit = with->find_candidate(input.at, bit, 8 * to, shares)) < 8 * to; bit++) {
        size_t header = bit + BLOCK_START_BITS;
        block_codes codes;
        if (codes_read(input, &header, &codes))
            return bit;
    }
    return NO_BLOCK;
}

static size_t find_member(span input, size_t from, size_t to)
{
    const char *end = input.at + to;
    for (const char *at = input.at + from; (at = memchr(at, GZIP_MAGIC[0], (size_t)(end - at)));
         at++) {
        size_t header = gzip_plain_header_size(span_between(at, span_end(input)));
        if (header > 0)
            return 8 * ((size_t)(at - input.at) + header);
    }
    return NO_BLOCK;
}

size_t find_block(const chunk_kernel *with, span input, size_t range)
{
    uint16_t shares[1 << 12] = {0};
    for (unsigned lengths = 1; lengths < COUNT_OF(shares); lengths++)
        shares[lengths] = (uint16_t)(shares[lengths / 8] + (128 >> lengths % 8) % 128);
    range = range < input.length ? range : input.length;
    size_t found = NO_BLOCK;
    for (size_t from = 0; from < range && found == NO_BLOCK; from += SEARCH_STEP) {
        size_t to = range - from < SEARCH_STEP ? range : from + SEARCH_STEP;
        size_t block = find_dynamic_block(with, shares, input, from, to);
        size_t member = find_member(input, from, to);
        found = block < member ? block : member;
    }
    return found;
}
