/* Inflates a chunk: a part of a gzip stream, from a guessed start and without the text before
 * it.
 *
 * A match may copy from the window, the DEFLATE_WINDOW bytes before it, and at a chunk's start
 * those are not known. So the text is kept in 16-bit cells. A cell below 256 is that byte, and
 * FIRST_MARKER + i is a marker for byte i of the unknown window. The markers are laid out just
 * before the text, so matches copy them like any other cells, and the decoder has no special
 * case:
 *
 *     cells:  | 256 257 ... 33023 | 'a' 'b' 301 302 'c' 301 ...
 *               the window          the text
 *
 * Once the window is known, one table resolves every cell into a byte, in any order and on any
 * thread. Markers need never die out, and in records with a constant part they do not.
 *
 * Or the chunk makes no text, and only saves its tokens for the serial inflater (block_save_round).
 *
 * The input may be noise, since the start is a guess. So a chunk reports no damage: it only ends
 * early, and leaves the rest to the serial inflater. */
#ifndef IO_GZIP_INFLATE_CHUNK_H
#define IO_GZIP_INFLATE_CHUNK_H

#include <stdatomic.h>

#include "io/gzip/framing.h"
#include "io/gzip/inflate_block.h"

enum {
    FIRST_MARKER = 256,
    /* A chunk stops after so many members. That takes 256 KiB, and is enough for 3 MiB of text in
     * members of 192 bytes. */
    MOST_MEMBER_ENDS = 16 << 10
};

typedef struct member_end {
    uint32_t at;  /* in the chunk's text */
    uint32_t crc; /* of the member's part of the piece that has this end, once that is fetched */
    char trailer[GZIP_TRAILER];
} member_end;

/* Where a block starts, or else a member has ended. */
typedef struct chunk_end {
    uint64_t bit;  /* in the stream */
    size_t length; /* of the text before it */
    size_t member_ends;
    bool is_in_member;
} chunk_end;

typedef struct chunk {
    /* Set before it is inflated. */
    const inflate_kernel *kernel;
    uint64_t offset; /* of its input, in the stream */
    size_t range;    /* the bytes of input that it searches for a start; the next chunk's follow */
    size_t capacity; /* cells; its last tokens may go a little beyond */
    bool saves_tokens;

    /* Only a guess, until the stream is known to have a block at `start`. */
    atomic_bool is_done;
    uint64_t start;     /* a bit in the stream; equal to the end's if nothing was inflated */
    size_t window_used; /* how far before the start its matches reach */
    chunk_end end;
    span saved; /* the rounds of tokens, which lie where the cells would */
    member_end member_ends[MOST_MEMBER_ENDS];

    uint8_t bytes[FIRST_MARKER + DEFLATE_WINDOW]; /* what each cell stands for */
    _Alignas(lz_token) uint16_t cells[]; /* a marker for each byte of the window, then the text */
} chunk;

/* The bytes that a chunk of this capacity takes. */
size_t chunk_size(size_t capacity);

/* `input` is the chunk's range and some more, to finish its last block. The chunk ends at the
 * first start beyond its range that the next chunk's search would find; or else after the last
 * whole block that was valid and had room. `scratch` holds the decoder, and may be used again.
 * Without memory for that, the chunk is empty. */
void chunk_inflate(chunk *self, span input, buffer *scratch);

/* `window` is the text just before the chunk, from `window_used` to DEFLATE_WINDOW bytes. */
void chunk_set_window(chunk *self, span window);

/* Then this writes `length` bytes of the text, from `first` on, which may lie in the window. */
void chunk_resolve(const chunk *self, ptrdiff_t first, size_t length, char *to);

#endif
