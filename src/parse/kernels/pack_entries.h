/* Packs a block's entries into one bit each: set for a label, clear for a null.
 *
 * That is what `pext` does, but older AMD processors run it slowly and Arm has none. Entries never
 * start at neighbouring bytes, so two bits are enough to say what two bytes hold. A table then
 * gives the packed bits of eight bytes, and the power of two that makes room for them. */
#ifndef PARSE_KERNELS_PACK_ENTRIES_H
#define PARSE_KERNELS_PACK_ENTRIES_H

#include "base/bits.h"

#ifdef __BMI2__

static inline uint64_t pack_entries(uint64_t starts, uint64_t digits)
{
    return _pext_u64(digits, starts);
}

#else

/* Two bits are 0 for no entry, 3 for a null, and else a label. */
#define SCALE_OF_2(code) (((code)&3) == 0 ? 1 : 2)
#define SCALE_OF_4(code) (SCALE_OF_2(code) * SCALE_OF_2((code) >> 2))
#define SCALE_OF_8(code) (SCALE_OF_4(code) * SCALE_OF_4((code) >> 4))
#define BITS_OF_2(code) (((code) ^ (code) >> 1) & 1)
#define BITS_OF_4(code) (BITS_OF_2(code) + SCALE_OF_2(code) * BITS_OF_2((code) >> 2))
#define BITS_OF_8(code) (BITS_OF_4(code) + SCALE_OF_4(code) * BITS_OF_4((code) >> 4))

#define FOR_4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define FOR_16(f, i) FOR_4(f, i), FOR_4(f, (i) + 4), FOR_4(f, (i) + 8), FOR_4(f, (i) + 12)
#define FOR_64(f, i) FOR_16(f, i), FOR_16(f, (i) + 16), FOR_16(f, (i) + 32), FOR_16(f, (i) + 48)
#define FOR_256(f) FOR_64(f, 0), FOR_64(f, 64), FOR_64(f, 128), FOR_64(f, 192)

static inline uint64_t pack_entries(uint64_t starts, uint64_t digits)
{
    static const uint32_t tables[2][256] = {{FOR_256(SCALE_OF_8)}, {FOR_256(BITS_OF_8)}};
    uint64_t nulls = starts & ~digits;
    uint64_t codes = starts | ((nulls | nulls >> 1) & EACH_BYTE(0x55)) * 3;
    uint32_t packed = 0;
#pragma GCC unroll 8
    for (int at = 56; at >= 0; at -= 8)
        packed = packed * tables[0][(codes >> at) & 0xFF] + tables[1][(codes >> at) & 0xFF];
    return packed;
}

#endif

#endif
