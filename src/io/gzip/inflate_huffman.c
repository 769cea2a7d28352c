#include "io/gzip/inflate_huffman.h"

enum { PRECODE_SYMBOLS = 19, MOST_LITLENS = 286, MOST_DISTANCES = 30, FIRST_REPEAT = 16 };

/* Returns whether the code is complete, so that every string of bits starts with exactly one
 * codeword. That is so when its Kraft sum, of 2^-length over all codewords, is 1. Here it is
 * scaled by 2^LONGEST_CODE. */
static bool code_from_lengths(huffman_code *self, const uint8_t *lengths, unsigned count)
{
    memset(self->counts, 0, sizeof self->counts);
    for (unsigned symbol = 0; symbol < count; symbol++)
        if (lengths[symbol] > 0)
            self->counts[lengths[symbol]]++;

    unsigned next[LONGEST_CODE + 1];
    unsigned kraft_sum = 0;
    for (unsigned length = 1, placed = 0; length <= LONGEST_CODE; length++) {
        next[length] = placed;
        placed += self->counts[length];
        kraft_sum += (unsigned)self->counts[length] << (LONGEST_CODE - length);
    }
    for (unsigned symbol = 0; symbol < count; symbol++)
        if (lengths[symbol] > 0)
            self->symbols[next[lengths[symbol]]++] = (uint16_t)symbol;
    return kraft_sum == 1U << LONGEST_CODE;
}

/* The one kind of incomplete code that is allowed: no symbol, or a single one of one bit. */
static bool is_trivial(const huffman_code *self)
{
    for (unsigned length = 2; length <= LONGEST_CODE; length++)
        if (self->counts[length] > 0)
            return false;
    return self->counts[1] <= 1;
}

/* Decodes one symbol, bit by bit, and adds its length to *used. Returns -1 if there is none. */
static int decode_symbol(const huffman_code *self, uint64_t bits, unsigned *used)
{
    unsigned rank = 0; /* of the bits so far, among those of their length that no code has begun */
    const uint16_t *symbols = self->symbols;
    for (unsigned length = 1; length <= LONGEST_CODE; length++, bits >>= 1) {
        rank = 2 * rank + (bits & 1);
        if (rank < self->counts[length]) {
            *used += length;
            return symbols[rank];
        }
        rank -= self->counts[length];
        symbols += self->counts[length];
    }
    return -1;
}

/* The lengths of a block's two codes are themselves in a code, the precode, which comes first.
 * Its own lengths take at most 19 * 3 = 57 bits, so one load has them all. */
static bool read_precode(span input, size_t *bit, unsigned count, huffman_code *read)
{
    static const uint8_t order[PRECODE_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                   11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[PRECODE_SYMBOLS] = {0};
    uint64_t bits = padded_bits_at(input, *bit);
    for (unsigned i = 0; i < count; i++)
        lengths[order[i]] = (bits >> (3 * i)) & 7;
    *bit += 3 * count;
    return code_from_lengths(read, lengths, PRECODE_SYMBOLS);
}

/* `with` is complete, so a symbol is always found. Two codes have a Kraft sum of at most 2.
 * Noise soon exceeds that, even without counting repeats, which ends most false starts early. */
static bool read_lengths(span input, size_t *bit, const huffman_code *with, uint8_t *lengths,
                         unsigned count)
{
    static const struct {
        uint8_t extra_bits, least;
    } repeats[] = {{2, 3}, {3, 3}, {7, 11}}; /* of the length before, and twice of zero */
    unsigned kraft_sum = 0;
    for (unsigned done = 0; done < count;) {
        if (kraft_sum > 2 << LONGEST_CODE)
            return false;
        uint64_t bits = padded_bits_at(input, *bit);
        unsigned used = 0;
        int symbol = decode_symbol(with, bits, &used);
        *bit += used;
        if (symbol < FIRST_REPEAT) {
            lengths[done++] = (uint8_t)symbol;
            kraft_sum += (1U << LONGEST_CODE >> symbol) % (1U << LONGEST_CODE);
            continue;
        }
        unsigned extra_bits = repeats[symbol - FIRST_REPEAT].extra_bits;
        unsigned times = repeats[symbol - FIRST_REPEAT].least +
                         (unsigned)((bits >> used) & bits_below(extra_bits));
        if (times > count - done || (symbol == FIRST_REPEAT && done == 0))
            return false;
        memset(lengths + done, symbol == FIRST_REPEAT ? lengths[done - 1] : 0, times);
        done += times;
        *bit += extra_bits;
    }
    return true;
}

bool huffman_read_header(span input, size_t *bit, block_codes *codes)
{
    uint64_t bits = padded_bits_at(input, *bit);
    unsigned litlens = 257 + (bits & 31);
    unsigned distances = 1 + ((bits >> 5) & 31);
    *bit += 14;
    huffman_code precode;
    uint8_t lengths[MOST_LITLENS + MOST_DISTANCES] = {0};
    return litlens <= MOST_LITLENS && distances <= MOST_DISTANCES &&
           read_precode(input, bit, 4 + ((bits >> 10) & 15), &precode) &&
           read_lengths(input, bit, &precode, lengths, litlens + distances) &&
           *bit <= 8 * input.length && lengths[END_OF_BLOCK] > 0 &&
           (code_from_lengths(&codes->litlen, lengths, litlens) || is_trivial(&codes->litlen)) &&
           (code_from_lengths(&codes->distance, lengths + litlens, distances) ||
            is_trivial(&codes->distance));
}

void huffman_fixed_codes(block_codes *codes)
{
    uint8_t lengths[LITLEN_SYMBOLS];
    memset(lengths, 8, LITLEN_SYMBOLS);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    (void)code_from_lengths(&codes->litlen, lengths, LITLEN_SYMBOLS);
    memset(lengths, 5, DISTANCE_SYMBOLS);
    (void)code_from_lengths(&codes->distance, lengths, DISTANCE_SYMBOLS);
}

/* Steps through the codes in canonical order. `bits` is a code as it lies in the input. */
static inline unsigned next_code(unsigned bits, unsigned length)
{
    /* The input has codes backwards, so adding one carries downwards. */
    unsigned zeros = ~bits & (unsigned)bits_below(length);
    unsigned carry = 1U << highest_bit(zeros | 1);
    return (bits & (carry - 1)) | carry;
}

enum { FIRST_LENGTH = 257, LAST_LENGTH = 285, LAST_DISTANCE = 29 };

/* The values from `least` on that a symbol stands for, of which its extra bits choose one. */
typedef struct value_range {
    unsigned least;
    unsigned extra_bits;
} value_range;

/* This and distances_of compute the tables of RFC 1951, section 3.2.5. */
static inline value_range lengths_of(unsigned symbol)
{
    unsigned rank = symbol - FIRST_LENGTH;
    if (rank < 8 || symbol == LAST_LENGTH)
        return (value_range){rank < 8 ? 3 + rank : LONGEST_MATCH, 0};
    return (value_range){3 + ((4 + rank % 4) << (rank / 4 - 1)), rank / 4 - 1};
}

static value_range distances_of(unsigned symbol)
{
    if (symbol < 4)
        return (value_range){1 + symbol, 0};
    return (value_range){1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1};
}

static lz_token literal_token(unsigned count, size_t row)
{
    return count << 16 | (lz_token)(MOST_LITERALS * row);
}

/* It still lacks its offset. */
static lz_token match_token(unsigned length)
{
    return (length > SHORT_COPY ? length + IS_LONG : length) << 16;
}

static char *literal_row(huffman_decoder *self, size_t row)
{
    return self->literals + row * MOST_LITERALS * self->cell;
}

static void set_literal(huffman_decoder *self, size_t row, size_t column, unsigned byte)
{
    char *cell = literal_row(self, row) + column * self->cell;
    if (self->cell == BYTE_CELLS)
        *cell = (char)byte;
    else
        memcpy(cell, &(uint16_t){(uint16_t)byte}, WIDE_CELLS);
}

void huffman_init(huffman_decoder *self, cell_size cell)
{
    self->cell = cell;
    for (unsigned byte = 0; byte < 256; byte++)
        set_literal(self, byte, 0, byte);
    self->tables.offsets[0] = self->tables.code_bits[0] = self->tables.distance_bits[0] = 0;
}

static void enter_token(decode_tables *tables, unsigned bits, lz_token token, unsigned mask,
                        unsigned used)
{
    tables->tokens[bits] = token;
    tables->distance_masks[bits] = (uint16_t)mask;
    tables->litlen_bits[bits] = (uint8_t)used;
}

/* Repeats the first `count` entries of an array. */
#define REPEAT(array, count) memcpy((array) + (count), (array), (count) * sizeof *(array))

typedef struct litlen_builder {
    huffman_decoder *huffman;
    /* The strings of literals, ordered by their total bits. The first is the empty one. */
    struct {
        uint16_t bits;
        uint16_t count;
    } strings[LITERAL_ROWS - FIRST_STRING_ROW];
    size_t first_string[WIDEST_LITLEN_TABLE + 2]; /* for each total */
} litlen_builder;

/* Enters each string of `total` bits that ends in this literal. */
static void enter_literal(litlen_builder *self, unsigned byte, unsigned bits, unsigned length,
                          unsigned total)
{
    unsigned before = total - length;
    for (size_t i = self->first_string[before]; i < self->first_string[before + 1]; i++) {
        unsigned count = self->strings[i].count;
        if (count == MOST_LITERALS || self->first_string[total + 1] == COUNT_OF(self->strings))
            continue;
        size_t added = self->first_string[total + 1]++;
        /* A fixed size is quicker. For bytes it spills into the next row, which is still free. */
        memmove(literal_row(self->huffman, FIRST_STRING_ROW + added),
                literal_row(self->huffman, FIRST_STRING_ROW + i),
                (size_t)MOST_LITERALS * WIDE_CELLS);
        set_literal(self->huffman, FIRST_STRING_ROW + added, count, byte);
        self->strings[added].bits = (uint16_t)(self->strings[i].bits | bits << before);
        self->strings[added].count = (uint16_t)(count + 1);
        enter_token(&self->huffman->tables, self->strings[added].bits,
                    literal_token(count + 1, FIRST_STRING_ROW + added), 0, total);
    }
}

/* There are fewer distance symbols, so their codes are shorter. */
static unsigned distance_width(const decode_tables *tables)
{
    return tables->width <= WIDEST_DISTANCE_TABLE ? tables->width - 1 : WIDEST_DISTANCE_TABLE;
}

static void enter_length(decode_tables *tables, unsigned symbol, unsigned bits, unsigned length,
                         unsigned total)
{
    value_range range = lengths_of(symbol);
    for (unsigned extra = 0; length + range.extra_bits == total && extra < 1U << range.extra_bits;
         extra++)
        enter_token(tables, bits | extra << length, match_token(range.least + extra),
                    DISTANCE_ENTRIES | (unsigned)bits_below(distance_width(tables)), total);
}

/* The table is built one bit wider at a time. A codeword starts in the lowest bit of the index,
 * so the table for `total` bits is the one for a bit less, twice over, with whatever takes
 * exactly `total` bits entered once. A length's extra bits count as part of its codeword, and so
 * do the codewords of further literals after a literal's: a longer string overwrites its prefix. */
static void build_litlen_table(huffman_decoder *self)
{
    const huffman_code *of = &self->codes.litlen;
    decode_tables *tables = &self->tables;
    litlen_builder builder;
    builder.huffman = self;
    builder.strings[0].bits = builder.strings[0].count = 0;
    builder.first_string[0] = 0;
    builder.first_string[1] = 1;
    enter_token(tables, 0, 0, 0, NOT_IN_TABLE);
    for (unsigned total = 1; total <= tables->width; total++) {
        size_t half = (size_t)1 << (total - 1);
        REPEAT(tables->tokens, half);
        REPEAT(tables->distance_masks, half);
        REPEAT(tables->litlen_bits, half);
        builder.first_string[total + 1] = builder.first_string[total];
        const uint16_t *symbol = of->symbols;
        for (unsigned length = 1, bits = 0; length <= total; length++) {
            for (unsigned i = 0; i < of->counts[length];
                 i++, symbol++, bits = next_code(bits, length)) {
                if (*symbol < END_OF_BLOCK)
                    enter_literal(&builder, *symbol, bits, length, total);
                else if (*symbol >= FIRST_LENGTH && *symbol <= LAST_LENGTH)
                    enter_length(tables, *symbol, bits, length, total);
            }
        }
    }
    self->rows = FIRST_STRING_ROW + builder.first_string[tables->width + 1];
}

/* Built by doubling too. A distance has up to 13 extra bits, too many to be part of the index. */
static void build_distance_table(const huffman_code *of, decode_tables *tables)
{
    uint16_t *offsets = tables->offsets + DISTANCE_ENTRIES;
    uint8_t *code_bits = tables->code_bits + DISTANCE_ENTRIES;
    uint8_t *distance_bits = tables->distance_bits + DISTANCE_ENTRIES;
    *offsets = *code_bits = 0;
    *distance_bits = NOT_IN_TABLE;
    const uint16_t *symbol = of->symbols;
    for (unsigned length = 1, bits = 0; length <= distance_width(tables); length++) {
        size_t half = (size_t)1 << (length - 1);
        REPEAT(offsets, half);
        REPEAT(code_bits, half);
        REPEAT(distance_bits, half);
        for (unsigned i = 0; i < of->counts[length];
             i++, symbol++, bits = next_code(bits, length)) {
            if (*symbol > LAST_DISTANCE)
                continue;
            value_range range = distances_of(*symbol);
            offsets[bits] = (uint16_t)-range.least;
            code_bits[bits] = (uint8_t)length;
            distance_bits[bits] = (uint8_t)(length + range.extra_bits);
        }
    }
}

void huffman_build_tables(huffman_decoder *self, unsigned width)
{
    self->tables.width = width;
    build_litlen_table(self);
    build_distance_table(&self->codes.distance, &self->tables);
}

static unsigned choose_from(value_range range, uint64_t bits, unsigned *used)
{
    unsigned extra = (unsigned)low_bits(bits >> *used, range.extra_bits);
    *used += range.extra_bits;
    return range.least + extra;
}

decoded huffman_decode_slowly(const huffman_decoder *self, uint64_t bits)
{
    unsigned used = 0;
    int symbol = decode_symbol(&self->codes.litlen, bits, &used);
    if (symbol < 0 || symbol > LAST_LENGTH)
        return (decoded){0};
    if (symbol <= END_OF_BLOCK)
        return (decoded){symbol < END_OF_BLOCK ? literal_token(1, (size_t)symbol) : 0, used};
    unsigned length = choose_from(lengths_of((unsigned)symbol), bits, &used);
    symbol = decode_symbol(&self->codes.distance, bits >> used, &used);
    if (symbol < 0 || symbol > LAST_DISTANCE)
        return (decoded){0};
    unsigned distance = choose_from(distances_of((unsigned)symbol), bits, &used);
    return (decoded){match_token(length) | (uint16_t)-distance, used};
}
