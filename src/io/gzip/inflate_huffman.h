/* The Huffman codes of one DEFLATE block (RFC 1951), and the tables that decode them into LZ77
 * tokens.
 *
 * An ordinary inflater branches on whether a symbol is a literal or a match, which no processor
 * can predict. Here both are the same kind of token, "copy so many cells from so far back", and
 * both take the same two table lookups. */
#ifndef IO_GZIP_INFLATE_HUFFMAN_H
#define IO_GZIP_INFLATE_HUFFMAN_H

#include "base/bits.h"
#include "base/compiler.h"
#include "base/span.h"

/* Limits of the format. */
enum {
    DEFLATE_WINDOW = 32 << 10, /* how far back a match can reach */
    LONGEST_MATCH = 258,
    LONGEST_CODE = 15,
    END_OF_BLOCK = 256,
    LITLEN_SYMBOLS = 288, /* literals, the end of the block, and the lengths of matches */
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

/* At least 57 bits (64, less a shift of up to 7), the first in the lowest place. That holds any
 * token, so the decoder needs no bit buffer: its whole state is a position, counted in bits. */
static inline uint64_t bits_at(const char *input, size_t bit)
{
    return load_le64(input + bit / 8) >> (bit % 8);
}

/* Whether the 8 bytes that bits_at loads are all in the input. */
static inline bool has_bits_at(span input, size_t bit)
{
    return bit / 8 + sizeof(uint64_t) <= input.length;
}

/* bits_at for any position. Zeros follow the input, so the caller checks afterwards that what it
 * has decoded ends within it. */
static inline uint64_t padded_bits_at(span input, size_t bit)
{
    if (has_bits_at(input, bit))
        return bits_at(input.at, bit);
    uint64_t word = 0;
    for (size_t at = input.length; at > bit / 8; at--)
        word = word << 8 | (uint8_t)input.at[at - 1];
    return word >> (bit % 8);
}

/* A code in canonical form: shorter codes first, and codes of one length in the symbols' order. */
typedef struct huffman_code {
    uint16_t counts[LONGEST_CODE + 1]; /* by length */
    uint16_t symbols[LITLEN_SYMBOLS];
} huffman_code;

typedef struct block_codes {
    huffman_code litlen;
    huffman_code distance;
} block_codes;

/* Reads the header that follows a dynamic block's first three bits, and steps past it. It accepts
 * the headers that zlib does, if they are whole. */
bool huffman_read_header(span input, size_t *bit, block_codes *codes);

void huffman_fixed_codes(block_codes *codes);

/* Text is written in cells. Where the text before it is known, a cell is a byte. Elsewhere it has
 * 16 bits, so that it can be a marker instead: see inflate_chunk.h. */
typedef enum cell_size { BYTE_CELLS = 1, WIDE_CELLS = 2 } cell_size;

/* A match, or up to MOST_LITERALS literals. Both say "copy `length` cells from `offset`":
 *
 *                  upper 16 bits               lower 16 bits, signed
 *     literals     1 to MOST_LITERALS          0 or more: where in huffman_decoder.literals
 *     a match      3 to 258, and IS_LONG       minus the distance, so -32768 to -1
 *
 * No token is 0, so 0 can mean none. */
typedef uint32_t lz_token;

enum {
    MOST_LITERALS = 4,
    /* The cells that every token reads and writes, whatever its length: one AVX2 vector of bytes.
     * In JSON of small trees one token in 6 is longer than 16, and one in 40 longer than 32. */
    SHORT_COPY = 32,
    /* Added to a length above SHORT_COPY. That puts it above every distance, so the one test for a
     * match that overlaps itself also finds a long one. */
    IS_LONG = DEFLATE_WINDOW
};

static inline ptrdiff_t token_offset(lz_token self)
{
    return (int16_t)self;
}

static inline size_t token_length(lz_token self)
{
    return (self >> 16) % IS_LONG;
}

/* A table's width is the bits of its index. Wider tables send fewer codes to the slow path and join
 * more literals, but take longer to build and more cache, so it is chosen for each block, up to
 * these.
 *
 * A token from the tables has at most 12 + 10 + 13 extra = 35 bits. NOT_IN_TABLE is one more than
 * the 57 that bits_at gives, so one test of the bits that two tokens have used finds both a miss
 * in any table and a pair that was too long. It is below 64, so it is still a valid shift. */
enum {
    WIDEST_LITLEN_TABLE = 12,
    WIDEST_DISTANCE_TABLE = 10,
    LITLEN_ENTRIES = 1 << WIDEST_LITLEN_TABLE,
    DISTANCE_ENTRIES = 1 << WIDEST_DISTANCE_TABLE,
    NOT_IN_TABLE = 58
};

/* Both tables are indexed by the next bits of input. There are no subtables: long codes, invalid
 * ones and the end of the block are all NOT_IN_TABLE. Each field has an array of its own, since a
 * load is cheaper than shifting it out of a word. */
typedef struct decode_tables {
    unsigned width;                  /* of the first */
    lz_token tokens[LITLEN_ENTRIES]; /* a match still lacks its offset */
    uint16_t distance_masks[LITLEN_ENTRIES];
    uint8_t litlen_bits[LITLEN_ENTRIES];

    /* Matches use the upper half. The mask of a literal is 0, and entry 0 adds nothing. */
    uint16_t offsets[2 * DISTANCE_ENTRIES]; /* of the least distance; extra bits are subtracted */
    uint8_t code_bits[2 * DISTANCE_ENTRIES];
    uint8_t distance_bits[2 * DISTANCE_ENTRIES]; /* those, and the extra bits */
} decode_tables;

typedef struct decoded {
    lz_token found;
    unsigned used; /* bits */
} decoded;

/* Decodes one token without a branch, and shifts it out of `bits`. The result counts only if `used`
 * is below NOT_IN_TABLE. Both indexes are masked, so any bits at all are safe to look up. */
static ALWAYS_INLINE decoded decode_by_table(const decode_tables *tables, unsigned width,
                                             uint64_t *bits)
{
    size_t first = low_bits(*bits, width);
    unsigned first_bits = tables->litlen_bits[first];
    uint64_t rest = *bits >> first_bits;
    size_t second = (rest | DISTANCE_ENTRIES) & tables->distance_masks[first];
    unsigned second_bits = tables->distance_bits[second];
    uint32_t extra = (uint32_t)(low_bits(rest, second_bits) >> tables->code_bits[second]);
    *bits = rest >> second_bits;
    return (decoded){tables->tokens[first] + tables->offsets[second] - extra,
                     first_bits + second_bits};
}

/* Rows of MOST_LITERALS cells: one for each byte, for the slow path, and then one for each string
 * of literals in the table. Real codes have far fewer strings than entries; any that find no row
 * are left out, which costs only time. */
enum { FIRST_STRING_ROW = 256, LITERAL_ROWS = FIRST_STRING_ROW + LITLEN_ENTRIES };

_Static_assert(LITERAL_ROWS <= INT16_MAX / MOST_LITERALS, "a token's offset must reach every row");

typedef struct huffman_decoder {
    decode_tables tables;
    cell_size cell;
    size_t rows; /* of `literals` that are in use */
    char literals[(LITERAL_ROWS * MOST_LITERALS + SHORT_COPY) * WIDE_CELLS]; /* padded for a copy */
    block_codes codes;
} huffman_decoder;

/* Once; then, for each block, set `codes` and call huffman_build_tables. */
void huffman_init(huffman_decoder *self, cell_size cell);
void huffman_build_tables(huffman_decoder *self, unsigned width);

/* For what the tables lack. It finds no token at the end of the block, and on damage also uses no
 * bits. */
decoded huffman_decode_slowly(const huffman_decoder *self, uint64_t bits);

#endif
