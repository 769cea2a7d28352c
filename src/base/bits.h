/* Bit counting, and words as little-endian bytes. These compile to single instructions in a kernel
 * that is built for them. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include <stdint.h>
#include <string.h>

#ifdef __BMI2__
#include <immintrin.h>
#endif

#if defined(__BMI2__) && !defined(WITHOUT_PEXT)
#define HAS_PEXT /* and pdep */
#endif

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

/* In each byte, the set bits of `word` in that byte and all below it. */
static inline uint64_t running_bit_counts(uint64_t word)
{
    word -= (word >> 1) & EACH_BYTE(0x55);
    word = (word & EACH_BYTE(0x33)) + ((word >> 2) & EACH_BYTE(0x33));
    return ((word + (word >> 4)) & EACH_BYTE(0x0F)) * EACH_BYTE(1);
}

static inline unsigned bit_count(uint64_t word)
{
#if defined(__POPCNT__) || !defined(__x86_64__)
    return (unsigned)__builtin_popcountll(word);
#else /* The built-in would be a call. */
    return (unsigned)(running_bit_counts(word) >> 56);
#endif
}

/* `word` must not be zero, here and in highest_bit. */
static inline unsigned lowest_bit(uint64_t word)
{
    return (unsigned)__builtin_ctzll(word);
}

static inline unsigned highest_bit(uint64_t word)
{
    return 63 - (unsigned)__builtin_clzll(word);
}

/* A mask of the bits below `position`, which is less than 64. */
static inline uint64_t bits_below(uint64_t position)
{
    return (UINT64_C(1) << position) - 1;
}

/* The lowest bits of `word`: `count` of them, which is less than 64. */
static inline uint64_t low_bits(uint64_t word, uint32_t count)
{
#ifdef __BMI2__
    return _bzhi_u64(word, count);
#else
    return word & bits_below(count);
#endif
}

/* How many bytes of `counts` are at most `bound`. Both are below 128; the last byte is above. */
static inline unsigned bytes_up_to(uint64_t counts, uint64_t bound)
{
    return lowest_bit(~(((bound * EACH_BYTE(1)) | EACH_BYTE(0x80)) - counts) & EACH_BYTE(0x80)) / 8;
}

/* For each byte, the positions of its set bits, lowest first, in four bits each. */
extern const uint32_t places_of_bits[256];

/* The position of the set bit that has `rank` set bits below it. There must be one. */
static inline unsigned select_bit(uint64_t word, uint64_t rank)
{
#ifdef HAS_PEXT
    return lowest_bit(_pdep_u64(UINT64_C(1) << rank, word));
#else /* Finds its byte, and looks that up. */
    uint64_t counts = running_bit_counts(word);
    unsigned start = 8 * bytes_up_to(counts, rank);
    rank -= (counts << 8 >> start) & 0xFF;
    return start + ((places_of_bits[(word >> start) & 0xFF] >> 4 * rank) & 7);
#endif
}

/* The top bit of the first byte of `word` that is below `bound`, and perhaps of later ones. */
static inline uint64_t bytes_below(uint64_t word, uint8_t bound)
{
    return (word - EACH_BYTE(bound)) & ~word & EACH_BYTE(0x80);
}

static inline uint64_t little_endian(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

static inline uint64_t load_le64(const void *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return little_endian(word);
}

static inline void store_le64(void *to, uint64_t word)
{
    word = little_endian(word);
    memcpy(to, &word, sizeof word);
}

static inline uint32_t load_le16(const void *from)
{
    const uint8_t *bytes = from;
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t load_le32(const void *from)
{
    return load_le16(from) | load_le16((const uint8_t *)from + 2) << 16;
}

/* By 1 to 63 bits. */
static inline uint64_t rotate_left(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

#endif
