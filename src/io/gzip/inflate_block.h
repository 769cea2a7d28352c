/* Our DEFLATE decoder, one block at a time. It serves the serial inflater, which writes bytes, and
 * chunks, which are written in wide cells.
 *
 * It works in two passes, so that neither has a branch that is hard to predict. A round decodes
 * many thousands of tokens into a list; then these are expanded into text, as room allows. Tokens
 * do not refer to the input, so that may move or grow between any two calls.
 *
 * It is safe on any bits, and never judges them. Where it cannot go on, whether for damage or for
 * lack of input, it only says so and stays where it is. */
#ifndef IO_GZIP_INFLATE_BLOCK_H
#define IO_GZIP_INFLATE_BLOCK_H

#include "io/gzip/inflate_kernel.h"

/* The most bytes that a block's header touches, from any bit of the first: 3 bits of type, 14 of
 * counts, 19 * 3 of precode, and at most 7 for each of 286 + 30 lengths. A token is far shorter. */
enum { LONGEST_HEADER = (7 + BLOCK_START_BITS + 14 + 19 * 3 + 7 * (286 + 30) + 7) / 8 };

/* It needs no zeroing, so pages that a short input does not need are never touched. */
typedef struct block_decoder {
    const inflate_kernel *kernel;

    /* Of the latest block. */
    bool is_last;        /* of its stream */
    bool has_codes_left; /* for block_decode */
    size_t stored_left;  /* bytes that the caller must copy from the input, and count off */
    size_t bits_done;

    /* The latest round's tokens that are still to be expanded, in order. */
    token_run runs[STREAMS];
    size_t first_run;
    size_t end_run;
    const char *literals; /* that they refer to */
    size_t bits_to_skip; /* of a saved round: input that the caller must step over, and count off */

    size_t block_bits;     /* of the block before, which this one is likely to resemble */
    size_t bits_per_token; /* likewise */
    bool has_fixed_codes;
    huffman_decoder huffman;
    lz_token tokens[STREAMS * STREAM_TOKENS];
} block_decoder;

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

void block_decoder_init(block_decoder *self, const inflate_kernel *kernel, cell_size cell);

/* These two step past what they read, or else return false. The second decodes one round: at
 * least a token or the end of the block. The tokens of the round before are lost. */
bool block_read_header(block_decoder *self, span input, size_t *bit);
bool block_decode(block_decoder *self, span input, size_t *bit);

/* Decoding is most of the work, and needs no text. So one decoder can do it ahead for another,
 * which reads the same headers but takes the saved rounds in place of block_decode. The cells must
 * be bytes.
 *
 * The first writes the latest round, which took `bits`, and returns its size, or 0 for lack of
 * room. `to` is aligned for tokens. The second steps past a round, whose memory must outlast its
 * tokens. */
size_t block_save_round(const block_decoder *self, size_t bits, char *to, size_t room);
void block_take_round(block_decoder *self, span *saved);

/* How far the round's matches reach beyond the `known` cells that come before its text. */
size_t block_overreach(const block_decoder *self, size_t known);

static inline bool block_has_tokens(const block_decoder *self)
{
    return self->first_run < self->end_run;
}

/* About how many bytes of input the tokens that are still to be expanded came from. */
size_t block_bytes_ahead(const block_decoder *self);

static inline void block_drop_tokens(block_decoder *self)
{
    self->first_run = self->end_run = self->bits_to_skip = 0;
}

/* As a token_expander, for the round's tokens. SPARE_CELLS must be writable beyond `limit`. */
char *block_expand(block_decoder *self, char *out, const char *limit);

#endif
