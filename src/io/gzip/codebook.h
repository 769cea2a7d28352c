/* What each string of bits means in one DEFLATE block. */
#ifndef IO_GZIP_CODEBOOK_H
#define IO_GZIP_CODEBOOK_H

#include "io/gzip/codes.h"
#include "io/gzip/kernel.h"

/* A row for each byte, and one for each string of literals whose codes together fit the table. */
enum { FIRST_STRING_ROW = 256, LITERAL_ROWS = FIRST_STRING_ROW + (2 << MAIN_TABLE_BITS) };

typedef struct codebook {
    phrase_tables tables;
    text_cell literals[LITERAL_ROWS * MOST_LITERALS + SHORT_COPY];
    block_codes codes;
} codebook;

/* Once; then, for each block, set `codes` and call codebook_make. */
void codebook_start(codebook *self);
void codebook_make(codebook *self);

static inline const text_cell *codebook_literals_end(const codebook *self)
{
    return self->literals + (size_t)LITERAL_ROWS * MOST_LITERALS;
}

/* For what the tables lack. It finds no phrase at the end of the block, and on damage also uses no
 * bits. */
decoded codebook_decode_slowly(const codebook *self, uint64_t bits);

#endif
