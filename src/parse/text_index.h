/* What a kernel knows of a few kilobytes of text, whichever arrays lie in them.
 * kernels/index_text.h makes it. It serves array after array, so a small one costs a few look-ups
 * and no loop. */
#ifndef PARSE_TEXT_INDEX_H
#define PARSE_TEXT_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    INDEX_BLOCKS = 64, /* of 64 bytes */
    INDEX_STRIDE = 16, /* blocks are copied out so many at a time */
    INDEX_PLANES = 3
};

/* A zeroed one knows nothing. Each mask has a bit for each byte of a block. */
typedef struct text_index {
    const char *text;
    const char *limit;
    size_t blocks;
    size_t blocks_used; /* by arrays; where few are, the next index is shorter */
    bool is_python;     /* None is the missing child, and not null */
    uint64_t last_planes[INDEX_PLANES];

    uint64_t stop_blocks;         /* a bit for each block that has a stop */
    uint64_t stops[INDEX_BLOCKS]; /* bytes at which no array can go on, as at a bracket */
    uint64_t starts[INDEX_BLOCKS + INDEX_STRIDE];     /* of entries that follow a comma */
    uint32_t before[INDEX_BLOCKS + INDEX_STRIDE + 1]; /* how many of those precede each block */
    uint8_t is_label[8 + 4 * INDEX_BLOCKS + 56];      /* a bit for each, after 8 spare bytes */
} text_index;

/* Call this when the text at some address may have changed. */
static inline void index_forget(text_index *self)
{
    self->limit = NULL;
}

#endif
