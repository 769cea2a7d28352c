/* A few literals, or a copy of earlier text; and the tables that decode one without a branch. */
#ifndef IO_GZIP_PHRASE_H
#define IO_GZIP_PHRASE_H

#include "base/bits.h"
#include "base/compiler.h"

/* A distance in the low 16 bits, then 9 bits of length, and then PHRASE_IS_COPY. Literals are
 * copied too: their distance counts back from the end of a table of them. So no phrase is 0. */
typedef uint32_t phrase;

typedef uint16_t text_cell;

enum { PHRASE_IS_COPY = 1 << 25, MOST_LITERALS = 4 }; /* in a phrase */

/* `row` counts back from the table's end, from 0. */
static inline phrase literal_phrase(unsigned count, size_t row)
{
    return (phrase)(MOST_LITERALS * (row + 1)) | count << 16;
}

static inline phrase copy_phrase(unsigned length, unsigned distance)
{
    return distance | length << 16 | PHRASE_IS_COPY;
}

static inline unsigned phrase_distance(phrase self)
{
    return self & 0xFFFF;
}

static inline unsigned phrase_length(phrase self)
{
    return (self >> 16) & 0x1FF;
}

enum {
    MAIN_TABLE_BITS = 11,
    DISTANCE_TABLE_BITS = 10,
    DISTANCE_ENTRIES = 1 << DISTANCE_TABLE_BITS,
    NOT_IN_TABLE = 48 /* as a count of bits, which no phrase in the tables has */
};

/* Each field is loaded on its own, which is faster than shifting it out of one word. */
typedef struct main_entry {
    phrase found;           /* a copy still lacks its distance */
    uint16_t distance_mask; /* 0 for a literal, which leads to the entry that adds nothing */
    uint16_t used;          /* bits */
} main_entry;

typedef struct distance_entry {
    uint16_t least;
    uint8_t code_bits;
    uint8_t used; /* those, and the extra bits */
} distance_entry;

/* Both are indexed by the next bits of input. Long codes and the end of the block are left out. */
typedef struct phrase_tables {
    main_entry main[1 << MAIN_TABLE_BITS];
    /* Copies use the upper half. Literals all use entry 0, which adds nothing. */
    distance_entry distance[2 * DISTANCE_ENTRIES];
} phrase_tables;

typedef struct decoded {
    phrase found;
    unsigned used; /* bits */
} decoded;

static ALWAYS_INLINE decoded decode_by_table(const phrase_tables *tables, uint64_t bits)
{
    const main_entry *first = &tables->main[bits % COUNT_OF(tables->main)];
    bits >>= first->used;
    const distance_entry *second =
        &tables->distance[(bits | DISTANCE_ENTRIES) & first->distance_mask];
    uint32_t extra = (uint32_t)(low_bits(bits, second->used) >> second->code_bits);
    return (decoded){first->found + second->least + extra, (unsigned)first->used + second->used};
}

#endif
