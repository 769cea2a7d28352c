/* The Huffman codes of a DEFLATE block (RFC 1951): as its header gives them. */
#ifndef IO_GZIP_CODES_H
#define IO_GZIP_CODES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/bits.h"
#include "base/span.h"

enum {
    HISTORY_SIZE = 32 << 10, /* how far back a copy can reach */
    LONGEST_CODE = 15,
    END_OF_BLOCK = 256,
    MAIN_SYMBOLS = 288, /* literals, the end of the block, and the lengths of copies */
    DISTANCE_SYMBOLS = 32
};

/* The first three bits of a block: whether it is its stream's last, and then its type. */
enum {
    BLOCK_IS_LAST = 1,
    BLOCK_STORED = 0,
    BLOCK_FIXED = 2,
    BLOCK_DYNAMIC = 4,
    BLOCK_START_BITS = 3
};

/* Positions are counted in bits. Whether bits_at may read at this one. */
static inline bool has_bits_at(span input, size_t bit)
{
    return bit / 8 + sizeof(uint64_t) <= input.length;
}

/* At least 57 bits, the first in the lowest place. */
static inline uint64_t bits_at(const char *input, size_t bit)
{
    return load_le64(input + bit / 8) >> (bit % 8);
}

/* A code in canonical form: shorter codes first, and codes of one length in the symbols' order. */
typedef struct code {
    uint16_t counts[LONGEST_CODE + 1]; /* by length */
    uint16_t symbols[MAIN_SYMBOLS];
} code;

typedef struct block_codes {
    code main;
    code distance;
} block_codes;

/* Reads the header that follows a dynamic block's first three bits, and steps past it. It accepts
 * no header that zlib would refuse. */
bool codes_read(span input, size_t *bit, block_codes *codes);

void codes_fixed(block_codes *codes);

/* Decodes one symbol, bit by bit, and adds its length to *used. Returns -1 if there is none. */
int code_decode(const code *self, uint64_t bits, unsigned *used);

/* Steps through the codes in canonical order. `bits` is a code as it lies in the input. */
static inline unsigned next_code(unsigned bits, unsigned length)
{
    /* The input has codes backwards, so adding one carries downwards. */
    unsigned zeros = ~bits & (unsigned)bits_below(length);
    unsigned carry = 1U << highest_bit(zeros | 1);
    return (bits & (carry - 1)) | carry;
}

#endif
