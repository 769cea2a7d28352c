/* A block as eight words. A byte is marked by its top bit. */
#ifndef PARSE_KERNELS_BLOCK_PORTABLE_H
#define PARSE_KERNELS_BLOCK_PORTABLE_H

#include "base/bits.h"
#include "base/compiler.h"

typedef struct block {
    uint64_t words[8];
} block;

typedef block block_marks;

#define FOR_EACH_WORD(i) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < 8; (i)++)

static ALWAYS_INLINE block block_load(const char *at)
{
    block text;
    FOR_EACH_WORD (i)
        text.words[i] = load_le64(at + 8 * i);
    return text;
}

/* Marks the bytes that are below `bound` once XORed with `c`. No carry crosses a byte. */
static ALWAYS_INLINE block block_near(block text, char c, int bound)
{
    FOR_EACH_WORD (i) {
        uint64_t distance = text.words[i] ^ EACH_BYTE(c);
        text.words[i] = ~(((distance & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - bound)) | distance);
    }
    return text;
}

static ALWAYS_INLINE block block_equal(block text, char c)
{
    return block_near(text, c, 1);
}

static ALWAYS_INLINE block block_digits(block text)
{
    return block_near(text, '0', 10);
}

static ALWAYS_INLINE block block_and(block a, block b)
{
    FOR_EACH_WORD (i)
        a.words[i] &= b.words[i];
    return a;
}

static ALWAYS_INLINE block block_or(block a, block b)
{
    FOR_EACH_WORD (i)
        a.words[i] |= b.words[i];
    return a;
}

static ALWAYS_INLINE block block_and_not(block a, block b)
{
    FOR_EACH_WORD (i)
        a.words[i] &= ~b.words[i];
    return a;
}

static ALWAYS_INLINE uint64_t block_mask(block marks)
{
    const uint64_t gather = UINT64_C(0x0002040810204081); /* top bits into the top byte */
    uint64_t mask = 0;
    FOR_EACH_WORD (i)
        mask |= ((marks.words[i] & EACH_BYTE(0x80)) * gather) >> 56 << (8 * i);
    return mask;
}

static inline void block_store_mask(uint64_t *to, block_marks marks)
{
    *to = block_mask(marks);
}

#endif
