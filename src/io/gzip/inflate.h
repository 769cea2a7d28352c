/* The serial inflater: raw DEFLATE, in order, from input and into room of any size.
 *
 * Our decoder (inflate_block.h) does the work, and zlib is the judge of damage. Wherever ours
 * cannot go on, zlib takes over at that very token, for the rest of the stream. So nothing that
 * zlib reads is refused, and the text before damage is zlib's to the last byte. */
#ifndef IO_GZIP_INFLATE_H
#define IO_GZIP_INFLATE_H

#include <zlib.h>

#include "io/gzip/inflate_block.h"

/* What --inflater chooses. */
typedef struct inflater {
    const char *name;
    const inflate_kernel *kernel;
    bool is_zlib; /* from the start, as a reference; then only chunks use the kernel */
} inflater;

/* Those that this processor can run, fastest first; NULL after the last. */
const inflater *inflater_at(size_t index);

typedef struct inflate_cursor {
    span in;       /* what is not consumed must be given again; less than 4 GiB, as is the room */
    bool is_all;   /* no more input will come */
    uint64_t stop; /* bits into `in`: it returns at the end of a block that is there or beyond */
    char *out;
    char *out_end; /* all the room up to here may be written to */
} inflate_cursor;

typedef enum inflate_status {
    INFLATE_GOES_ON, /* never returned */
    INFLATE_NEEDS_INPUT,
    INFLATE_NEEDS_ROOM,
    INFLATE_AT_BLOCK, /* as `stop` asked; the next block starts `bit` bits from `in` */
    INFLATE_END,
    INFLATE_DAMAGED,
    INFLATE_NO_MEMORY
} inflate_status;

/* The history grows to two windows before it slides, so that a byte is moved at most once. */
enum { HISTORY_SIZE = 2 * DEFLATE_WINDOW };

typedef struct inflate_state {
    const inflater *with;
    int bit; /* of the input's first byte, where it goes on; negative if zlib has taken that byte */
    bool is_in_block;
    bool is_with_zlib;
    z_stream zlib; /* set up when it is first needed */

    /* The current block's header, from the bit `header_start` to `header_end`, for zlib. */
    size_t header_start;
    size_t header_end;
    char header[LONGEST_HEADER];

    /* The latest `kept` bytes of the text, of which the last `owed` are not yet given out. */
    size_t kept;
    size_t owed;
    char history[HISTORY_SIZE + SPARE_CELLS];

    /* Rounds that were decoded ahead. They may be set at the start of the block that has the first,
     * and go on through later blocks and members. */
    span saved;

    block_decoder decoder;
} inflate_state;

/* `self` needs no zeroing, and must not move. */
void inflate_init(inflate_state *self, const inflater *with);
void inflate_free(inflate_state *self);

/* Starts at a block, which is `bit` bits (below 8) into the next input. Returns where the caller
 * must put the `window` bytes of text that come before it: none, at the start of a stream. */
char *inflate_start(inflate_state *self, unsigned bit, size_t window);

/* Advances `in` and `out`. */
inflate_status inflate_run(inflate_state *self, inflate_cursor *cursor);

/* Whether it has text to give out that needs no more decoding. */
static inline bool inflate_has_text(const inflate_state *self)
{
    return self->owed > 0 || block_has_tokens(&self->decoder);
}

/* The text that the next block's matches may copy from. */
span inflate_window(const inflate_state *self);

#endif
