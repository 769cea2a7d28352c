/* Integers to and from text. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/bits.h"
#include "base/compiler.h"
#include "base/span.h"

enum {
    SAFE_DIGITS = 18, /* this many always fit a signed 64-bit integer */
    NUMBER_ROOM = 24  /* what writing a number may touch, which is more than its length */
};

typedef enum number_kind {
    NUMBER_NONE,
    NUMBER_INTEGER,
    NUMBER_OTHER /* a fraction, or beyond 64 bits */
} number_kind;

/* Reads all of `text` exactly, without floating point: 7, 07, +7, 7.0 and 0.7E+01 are all 7. */
number_kind number_parse(span text, int64_t *value);

/* Reads digits alone, as options take them. */
bool number_parse_count(const char *text, uint64_t *value);

/* Reads a count with an optional K, M, G or T, which are powers of 1024. */
bool number_parse_size(const char *text, uint64_t *value);

/* Counts the digits that start `word`, eight bytes of text as load_le64 gives them. */
static inline unsigned leading_digits(uint64_t word)
{
    uint64_t values = word ^ EACH_BYTE('0');
    uint64_t others = ((values + EACH_BYTE(0x76)) | values) & EACH_BYTE(0x80);
    return others ? lowest_bit(others) / 8 : 8;
}

/* The value of the first `count` digits of `word`, from 1 to 8 of them: neighbouring digits are
 * joined into pairs, pairs into fours, and fours into the whole. */
static inline uint32_t digits_value(uint64_t word, unsigned count)
{
    word = (word << (64 - 8 * count)) & EACH_BYTE(0x0F);
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return (uint32_t)(word * (1 + (UINT64_C(10000) << 32)) >> 32);
}

/* Reads up to SAFE_DIGITS digits, and returns where they end. Most numbers cost no branch that
 * depends on their length. */
static inline const char *read_digits(const char *at, const char *limit, uint64_t *value)
{
    if (limit - at >= 8) {
        uint64_t word = load_le64(at);
        unsigned count = leading_digits(word);
        if (count > 0 && count < 8) {
            *value = digits_value(word, count);
            return at + count;
        }
    }
    *value = 0;
    for (int count = 0; count < SAFE_DIGITS && at < limit && is_digit(*at); count++)
        *value = *value * 10 + (uint64_t)(*at++ - '0');
    return at;
}

/* The eight digits of a value below 10^8, first digit in the low byte: digits_value in reverse.
 * The multiplications divide by 100 and by 10, exactly for values this small. */
static inline uint64_t spread_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = ((fours * 10486) >> 20) & UINT64_C(0x0000007F0000007F);
    uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = ((pairs * 103) >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (pairs - tens * 10) << 8;
}

char *write_long_unsigned(char *to, uint64_t value);

/* These write no NUL, need NUMBER_ROOM bytes, and return where the number ends. */
static inline char *write_unsigned(char *to, uint64_t value)
{
    if (value < 100) { /* all the sizes and labels of a small tree */
        unsigned tens = (unsigned)value / 10;
        to[0] = (char)('0' + tens);
        to[tens > 0] = (char)('0' + (unsigned)value - 10 * tens);
        return to + 1 + (tens > 0);
    }
    if (UNLIKELY(value >= 100000000))
        return write_long_unsigned(to, value);
    uint64_t digits = spread_digits((uint32_t)value);
    unsigned zeros = lowest_bit(digits | UINT64_C(1) << 56) / 8;
    store_le64(to, (digits | EACH_BYTE('0')) >> (8 * zeros));
    return to + 8 - zeros;
}

static inline char *write_signed(char *to, int64_t value)
{
    *to = '-';
    return write_unsigned(to + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

#endif
