/* The loops that see every byte, compiled once for each instruction set.
 *
 * Each reads only from `at` up to `limit`. A limit well beyond the text of interest spares a copy
 * of the last block. */
#ifndef PARSE_KERNEL_H
#define PARSE_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "game/level_bits.h"

/* What a kernel knows of a few kilobytes of text, whichever arrays lie in them.
 * kernels/index_text.h makes it. It serves array after array, so a small one costs a few look-ups
 * and no loop. */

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
    bool wants_copy;    /* the last array had to be compacted, and so may the next */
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

/* Bytes after a compacted array, with which a kernel needs no case for its last block. */
enum { COPY_PADDING = 128 };

/* An array that was checked but not converted. */
typedef struct scanned_array {
    level_bits shape;
    const char *text; /* just after the opening bracket */
    const char *end;  /* the closing bracket */
    const char *limit;
    const char *grid; /* where its first block of 64 bytes starts, at or before `text` */
    size_t blocks;
    const uint64_t *starts; /* for each block, a mask of where entries start */
    const uint32_t *before; /* and how many precede it */
} scanned_array;

/* Set the first two, and play it. */
typedef struct array_game {
    const scanned_array *array;
    int64_t x;
    unsigned matches; /* nodes labelled x, up to two. The rest is set only if there is one */
    uint64_t x_slot;
    outcome solved;
} array_game;

typedef struct kernel {
    const char *name;

    /* Scans a level-order array from just after its `[`. It accepts only the usual spelling, of a
     * tree with at least one node and no orphan: plain integers of up to SAFE_DIGITS digits, `null`
     * or `None`, and commas with at most one space after each. All else is for the general parser,
     * as is everything once `memory` has failed. The text from the first `at` with this `limit`
     * must stay as it is until `known` forgets it. */
    bool (*scan)(text_index *known, const char *at, const char *limit, arena *memory,
                 scanned_array *array);

    /* Copies the text from `at` up to an array's closing bracket, but for white space and the .0 of
     * labels, and returns where the copy ends. That is NULL if it would join two entries. It may
     * write 8 bytes more than it reads. */
    char *(*compact)(const char *at, const char *closer, const char *limit, char *to);

    /* Copies such a copy, with null for each NaN or nan that follows a comma, and returns where
     * that ends. COPY_PADDING zeros must follow `end`, and it may write as many bytes too many. */
    char *(*respell_nans)(const char *at, const char *end, char *to);

    /* Several small games take less time together than one by one. */
    void (*play)(array_game *games, size_t count);

    /* The further columns of a game that was played. Returns false without memory. */
    bool (*measure)(const scanned_array *array, uint64_t x_slot, arena *memory,
                    tree_measures *measures);

    /* Converts every node's label. */
    void (*read_labels)(const scanned_array *array, int64_t *labels);

    /* The first `a`, `b` or line end, or `limit`. */
    const char *(*find_on_line)(const char *at, const char *limit, char a, char b);

    /* The first bracket, brace, parenthesis or quote, or `limit`. */
    const char *(*find_nesting)(const char *at, const char *limit);

    /* An LF is one, and so is a CR that no LF follows, at once or after another CR. */
    uint64_t (*count_line_ends)(const char *at, const char *limit);

    /* Steps over lines that hold only digits, spaces and tabs, and that each end in LF or CRLF,
     * until *wanted of them with a digit have passed. It may stop early, always at a line's start.
     * Takes those lines from *wanted, and adds all that it passed to *lines. */
    const char *(*skip_number_lines)(const char *at, const char *limit, uint64_t *wanted,
                                     uint64_t *lines);
} kernel;

extern const kernel portable_kernel;

/* The kernels that this processor can run, fastest first; NULL after the last. */
const kernel *kernel_at(size_t index);

#endif
