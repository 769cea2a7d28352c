/* A block as four NEON registers. */
#ifndef PARSE_KERNELS_BLOCK_NEON_H
#define PARSE_KERNELS_BLOCK_NEON_H

#include <arm_neon.h>
#include <stdint.h>

typedef struct block {
    uint8x16_t a, b, c, d;
} block;

typedef block block_marks;

static inline block block_load(const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    return (block){vld1q_u8(bytes), vld1q_u8(bytes + 16), vld1q_u8(bytes + 32),
                   vld1q_u8(bytes + 48)};
}

static inline block block_equal(block text, char c)
{
    uint8x16_t wanted = vdupq_n_u8((uint8_t)c);
    return (block){vceqq_u8(text.a, wanted), vceqq_u8(text.b, wanted), vceqq_u8(text.c, wanted),
                   vceqq_u8(text.d, wanted)};
}

static inline uint8x16_t mark_digits(uint8x16_t text)
{
    return vcltq_u8(vsubq_u8(text, vdupq_n_u8('0')), vdupq_n_u8(10));
}

static inline block block_digits(block text)
{
    return (block){mark_digits(text.a), mark_digits(text.b), mark_digits(text.c),
                   mark_digits(text.d)};
}

static inline block block_and(block x, block y)
{
    return (block){vandq_u8(x.a, y.a), vandq_u8(x.b, y.b), vandq_u8(x.c, y.c), vandq_u8(x.d, y.d)};
}

static inline block block_or(block x, block y)
{
    return (block){vorrq_u8(x.a, y.a), vorrq_u8(x.b, y.b), vorrq_u8(x.c, y.c), vorrq_u8(x.d, y.d)};
}

static inline block block_and_not(block x, block y)
{
    return (block){vbicq_u8(x.a, y.a), vbicq_u8(x.b, y.b), vbicq_u8(x.c, y.c), vbicq_u8(x.d, y.d)};
}

/* There is no instruction for this: give each byte its bit, and add neighbours three times. */
static inline uint64_t block_mask(block marks)
{
    uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201)));
    marks = block_and(marks, (block){bits, bits, bits, bits});
    uint8x16_t fours = vpaddq_u8(vpaddq_u8(marks.a, marks.b), vpaddq_u8(marks.c, marks.d));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

static inline void block_store_mask(uint64_t *to, block_marks marks)
{
    *to = block_mask(marks);
}

#endif
