/* Where a command's text goes: a safe file, compressed as BGZF if its name ends in .gz.
 *
 * To compress in parallel, any worker packs a piece of text, and whoever keeps the order writes
 * the packed pieces. Apart from packing, an output is for one thread at a time. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/buffer.h"
#include "base/failure.h"

typedef struct output output;

typedef enum output_ending {
    OUTPUT_ABANDONED, /* the run failed: BGZF gets no end marker, and NAME.partial stays */
    OUTPUT_UNNAMED,   /* it is whole, but keeps the name NAME.partial */
    OUTPUT_COMPLETE
} output_ending;

/* NULL and "-" name standard output. Workers are numbered below `workers`. */
output *output_open(const char *path, unsigned workers, failure *why);

/* Whether it is being written as NAME.partial, and not directly. */
bool output_is_partial(const output *self);

bool output_is_terminal(const output *self);

bool output_write(output *self, span text, failure *why);

/* Replaces `text` with what output_write_packed takes. */
bool output_pack(output *self, unsigned worker, buffer *text, failure *why);
bool output_write_packed(output *self, span packed, failure *why);

/* Frees the output, whatever it returns. Closing NULL does nothing. */
bool output_close(output *self, output_ending ending, failure *why);

/* Opens, writes and closes. */
bool output_save(const char *path, span text, failure *why);

#endif
