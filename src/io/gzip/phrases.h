/* Decodes the symbols of a DEFLATE block into phrases: a few literals, or a copy of earlier text.
 *
 * An ordinary inflater is slow for two reasons: it cannot predict which of the two comes next, and
 * each symbol starts where the one before ends. Here no branch depends on the kind, and several
 * strands of one block are decoded side by side. All but the first start at a guess, most likely in
 * the middle of a symbol. But a Huffman decoder soon falls into step, and once a strand is at a bit
 * where the one before it is too, all that it decoded from there on is right. */
#ifndef IO_GZIP_PHRASES_H
#define IO_GZIP_PHRASES_H

#include "io/gzip/codebook.h"

/* It needs no zeroing: call phrase_decoder_reset, and then make the book for each block. */
typedef struct phrase_decoder {
    const chunk_kernel *kernel;
    codebook book;
    size_t block_bits;      /* of the last block, which the next is likely to resemble */
    size_t bits_per_phrase; /* likewise */
    phrase strands[STRANDS * STRAND_ROOM];
} phrase_decoder;

/* Gets runs of at most STRAND_ROOM phrases, in order. Returning false stops the decoding. */
typedef bool phrase_sink(void *context, const phrase *run, size_t count);

void phrase_decoder_reset(phrase_decoder *self, const chunk_kernel *with);

/* Decodes from *bit to the end of the block, and steps past that. Returns false if the block is
 * damaged, goes beyond the input, or was stopped. */
bool phrases_decode(phrase_decoder *self, span input, size_t *bit, phrase_sink *take,
                    void *context);

#endif
