/* Inflates one ordinary gzip stream on many threads, by speculation.
 *
 *     | given out | chunk | chunk | chunk | not yet looked at |
 *                 ^ the reader
 *
 * The stream ahead of the reader is cut into ranges of bytes. For each, a prefetch task guesses
 * where a block starts and inflates a chunk from there (inflate_chunk.h). The reader's own
 * position is never a guess. If a block starts there, at the very bit where the next chunk does,
 * then that guess was right, and the chunk is committed: it gets its window, the reader skips to
 * its end, and its text is given out in pieces. Otherwise the serial inflater moves the reader
 * on, until it meets a later chunk's start. So a wrong guess only costs time, and damage is
 * found by the same inflater as without splitting.
 *
 * A commit is serial, but resolves only the chunk's last 32 KiB, which are the next one's
 * window. The rest is resolved, and its CRC taken, by whichever thread fetches a piece. The CRCs
 * are combined as the pieces are accepted, in order.
 *
 * A chunk may instead only decode its blocks, and save their tokens. Then a commit gives those to
 * the serial inflater, and the reader goes on as if there were no chunk, but for the decoding.
 *
 * Only prefetch tasks and fetches run beside the reader, and they touch only their own chunk.
 * The reader looks at a task's results only after its `is_done`. */
#ifndef IO_GZIP_SPLIT_H
#define IO_GZIP_SPLIT_H

#include "io/gzip/inflate.h"
#include "io/gzip/inflate_chunk.h"
#include "io/gzip/input.h"
#include "io/gzip/split_sizes.h"

/* Whether to split, under --gzip-split auto. split.c explains the stages. */
typedef enum split_stage { SPLIT_MEASURING, SPLIT_TRIAL, SPLIT_ON } split_stage;

/* It starts zeroed. Offsets are in the compressed stream. */
typedef struct split_policy {
    split_stage stage;
    thread_load start_load; /* these three are as the measuring began */
    uint64_t start_text;
    uint64_t start_offset;
    uint64_t interval;    /* bytes to measure over */
    uint64_t last_commit; /* where the last chunk ended */
} split_policy;

/* What all gzip streams of a run share. */
typedef struct split_context {
    slab_pool chunks; /* at most two for each thread are held, which bounds the memory */
    unsigned threads;
    chunk_sizes sizes;
    bool is_forced;    /* split even where it gains nothing */
    bool saves_tokens; /* in its chunks, instead of cells */
    split_report report;
} split_context;

split_context split_context_for(unsigned threads, chunk_sizes sizes, bool is_forced);

/* The checksum and the length of the latest member's text. */
typedef struct member_checksum {
    uint32_t crc;
    uint64_t length;
} member_checksum;

/* Set the first four; the rest starts zeroed. */
typedef struct splitter {
    split_context *shared; /* NULL never to split */
    gzip_input *input;
    inflate_state *serial; /* has the window; a commit restarts it at the chunk's end */
    member_checksum *sum;  /* accepting a piece adds to it */

    slab *committed; /* until all of its text is given out */
    size_t text_given;
    size_t ends_given;
    slab *saved; /* until the serial inflater has given out all of its text */
    slab *first; /* of the chunks ahead, which are linked in order */
    slab *last;
    size_t ahead;

    split_policy policy;
    uint64_t next_offset; /* where the next chunk's range starts */
    uint64_t trial_end;   /* about where the ranges of a trial end */
    uint64_t serial_text; /* bytes of text that came from the serial inflater */
    uint64_t recent_text; /* these two give the recent compression ratio, which sizes the ranges */
    uint64_t recent_bytes;
} splitter;

/* As in stream_class. */
bool splitter_start_prefetch(splitter *self, thread_load load, piece *prefetch);
bool splitter_awaits_prefetch(splitter *self);

/* The first bit of the stream at which a chunk may start; UINT64_MAX if there is none ahead. */
uint64_t splitter_next_start(splitter *self);

/* The serial inflater has made so much text, of so many bytes. */
void splitter_note_text(splitter *self, size_t text, size_t bytes);

/* A block is known to start at `bit`. If the next chunk does too, this commits it. For one with
 * cells, it moves the input to the chunk's end, and returns that; else NULL. No such chunk may be
 * committed already. */
const chunk_end *splitter_commit(splitter *self, uint64_t bit);

/* Gives out more of the committed chunk. */
void splitter_claim(splitter *self, size_t wanted, piece *claimed);

void splitter_free(splitter *self);

#endif
