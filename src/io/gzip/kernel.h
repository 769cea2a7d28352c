/* The loops of a chunk that see every bit or byte, compiled once for each instruction set. */
#ifndef IO_GZIP_KERNEL_H
#define IO_GZIP_KERNEL_H

#include <stdbool.h>
#include <stddef.h>

#include "io/gzip/phrase.h"

enum {
    STRANDS = 6,
    STRAND_ROOM = 8192 + 16, /* phrases; no power of two, so that strands share no cache set */
    SHORT_COPY = 16          /* cells that every phrase writes, whatever its length */
};

/* Strands of one block, which are decoded in step. */
typedef struct strand_progress {
    size_t bit[STRANDS];
    size_t steps;
    size_t most_steps; /* more than `steps` */
} strand_progress;

typedef struct chunk_kernel {
    /* The first bit from `bit` on, and before `end`, at which a dynamic block that is not the last
     * has a complete code for its code lengths; else `end`. It reads 24 bytes from each bit on.
     * `shares` has, for four 3-bit lengths, the 128ths of all bit strings that their codes take. */
    size_t (*find_candidate)(const char *input, size_t bit, size_t end,
                             const uint16_t shares[1 << 12]);

    /* Takes steps up to the most, and returns STRANDS. Or else it stops in the middle of a step, at
     * a code that is not in the tables, and returns which strand has it. Each strand has
     * STRAND_ROOM of `strands`. */
    size_t (*run_strands)(const phrase_tables *tables, const char *input, strand_progress *progress,
                          phrase *strands);

    /* Writes the phrases at `out`, and returns where they end; or NULL if a long one would start
     * beyond `limit`. SHORT_COPY cells may be read beyond `literals_end`. */
    text_cell *(*expand)(const phrase *run, size_t count, text_cell *out, const text_cell *limit,
                         const text_cell *literals_end);

    /* Writes the byte that `bytes` has for each cell. */
    void (*resolve)(const text_cell *cells, size_t count, const uint8_t *bytes, char *to);
} chunk_kernel;

/* The fastest that this processor can run, or else the portable one. */
const chunk_kernel *chunk_kernel_for(bool is_portable);

#endif
