/* A table for codes of up to some length is the table for shorter ones twice over, with the codes
 * of just that length entered once. A length's extra bits count as part of its code, and so do the
 * codes of further literals after a literal's. */
#include "io/gzip/codebook.h"

enum { FIRST_LENGTH = 257, LAST_LENGTH = 285, LAST_DISTANCE = 29 };

/* The values from `least` on that a symbol stands for, of which its extra bits choose one. */
typedef struct value_range {
    unsigned least;
    unsigned extra_bits;
} value_range;

static value_range lengths_of(unsigned symbol)
{
    unsigned rank = symbol - FIRST_LENGTH;
    if (rank < 8 || symbol == LAST_LENGTH)
        return (value_range){rank < 8 ? 3 + rank : 258, 0};
    return (value_range){3 + ((4 + rank % 4) << (rank / 4 - 1)), rank / 4 - 1};
}

static value_range distances_of(unsigned symbol)
{
    if (symbol < 4)
        return (value_range){1 + symbol, 0};
    return (value_range){1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1};
}

static text_cell *literal_row(codebook *self, size_t row)
{
    return self->literals + (LITERAL_ROWS - 1 - row) * MOST_LITERALS;
}

void codebook_start(codebook *self)
{
    for (size_t byte = 0; byte < 256; byte++)
        *literal_row(self, byte) = (text_cell)byte;
    memset(literal_row(self, FIRST_STRING_ROW), 0, MOST_LITERALS * sizeof(text_cell));
    self->tables.distance[0] = (distance_entry){0};
}

/* The main table in the making. */
typedef struct main_draft {
    codebook *book;
    /* The strings of literals, ordered by their total length. The first is the empty one. */
    struct {
        uint16_t bits;
        uint16_t count;
    } strings[LITERAL_ROWS - FIRST_STRING_ROW];
    size_t first_string[MAIN_TABLE_BITS + 2];
} main_draft;

/* Enters each string of `total` bits that ends in this literal. */
static void enter_literal(main_draft *self, unsigned byte, unsigned bits, unsigned length,
                          unsigned total)
{
    unsigned before = total - length;
    for (size_t i = self->first_string[before]; i < self->first_string[before + 1]; i++) {
        unsigned count = self->strings[i].count;
        if (count == MOST_LITERALS)
            continue;
        size_t added = self->first_string[total + 1]++;
        text_cell *row = literal_row(self->book, FIRST_STRING_ROW + added);
        memcpy(row, literal_row(self->book, FIRST_STRING_ROW + i), MOST_LITERALS * sizeof *row);
        row[count] = (text_cell)byte;
        self->strings[added].bits = (uint16_t)(self->strings[i].bits | bits << before);
        self->strings[added].count = (uint16_t)(count + 1);
        self->book->tables.main[self->strings[added].bits] =
            (main_entry){literal_phrase(count + 1, FIRST_STRING_ROW + added), 0, (uint16_t)total};
    }
}

static void enter_length(main_entry *table, unsigned symbol, unsigned bits, unsigned length,
                         unsigned total)
{
    value_range range = lengths_of(symbol);
    for (unsigned extra = 0; length + range.extra_bits == total && extra < 1U << range.extra_bits;
         extra++)
        table[bits | extra << length] = (main_entry){copy_phrase(range.least + extra, 0),
                                                     2 * DISTANCE_ENTRIES - 1, (uint16_t)total};
}

static void make_main(codebook *self)
{
    const code *of = &self->codes.main;
    main_entry *table = self->tables.main;
    main_draft draft;
    draft.book = self;
    draft.strings[0].bits = draft.strings[0].count = 0;
    draft.first_string[0] = 0;
    draft.first_string[1] = 1;
    table[0] = (main_entry){.used = NOT_IN_TABLE};
    for (unsigned total = 1; total <= MAIN_TABLE_BITS; total++) {
        memcpy(table + (1 << total) / 2, table, (sizeof *table << total) / 2);
        draft.first_string[total + 1] = draft.first_string[total];
        const uint16_t *symbol = of->symbols;
        for (unsigned length = 1, bits = 0; length <= total; length++) {
            for (unsigned i = 0; i < of->counts[length];
                 i++, symbol++, bits = next_code(bits, length)) {
                if (*symbol < END_OF_BLOCK)
                    enter_literal(&draft, *symbol, bits, length, total);
                else if (*symbol >= FIRST_LENGTH && *symbol <= LAST_LENGTH)
                    enter_length(table, *symbol, bits, length, total);
            }
        }
    }
}

static void make_distances(const code *of, distance_entry *table)
{
    const uint16_t *symbol = of->symbols;
    table[0] = (distance_entry){.used = NOT_IN_TABLE};
    for (unsigned length = 1, bits = 0; length <= DISTANCE_TABLE_BITS; length++) {
        memcpy(table + (1 << length) / 2, table, (sizeof *table << length) / 2);
        for (unsigned i = 0; i < of->counts[length];
             i++, symbol++, bits = next_code(bits, length)) {
            value_range range = distances_of(*symbol);
            if (*symbol <= LAST_DISTANCE)
                table[bits] = (distance_entry){(uint16_t)range.least, (uint8_t)length,
                                               (uint8_t)(length + range.extra_bits)};
        }
    }
}

void codebook_make(codebook *self)
{
    make_main(self);
    make_distances(&self->codes.distance, self->tables.distance + DISTANCE_ENTRIES);
}

static unsigned choose_from(value_range range, uint64_t bits, unsigned *used)
{
    unsigned extra = (unsigned)low_bits(bits >> *used, range.extra_bits);
    *used += range.extra_bits;
    return range.least + extra;
}

decoded codebook_decode_slowly(const codebook *self, uint64_t bits)
{
    unsigned used = 0;
    int symbol = code_decode(&self->codes.main, bits, &used);
    if (symbol < 0 || symbol > LAST_LENGTH)
        return (decoded){0};
    if (symbol <= END_OF_BLOCK)
        return (decoded){symbol < END_OF_BLOCK ? literal_phrase(1, (size_t)symbol) : 0, used};
    unsigned length = choose_from(lengths_of((unsigned)symbol), bits, &used);
    symbol = code_decode(&self->codes.distance, bits >> used, &used);
    if (symbol < 0 || symbol > LAST_DISTANCE)
        return (decoded){0};
    unsigned distance = choose_from(distances_of((unsigned)symbol), bits, &used);
    return (decoded){copy_phrase(length, distance), used};
}
