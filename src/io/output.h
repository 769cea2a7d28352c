/* Where a command's text goes: a safe file, compressed as the extension of its name says.
 *
 * An output is for one thread at a time, but has others compress and write for it. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/buffer.h"
#include "base/failure.h"
#include "io/container.h"

typedef struct output output;

typedef enum output_ending {
    OUTPUT_ABANDONED, /* the run failed: BGZF gets no end marker, and NAME.partial stays */
    OUTPUT_UNNAMED,   /* it is whole, but keeps the name NAME.partial */
    OUTPUT_COMPLETE
} output_ending;

/* NULL and "-" name standard output. `threads` is how many may compress at once. */
output *output_open(const char *path, unsigned threads, failure *why);

/* The same, but with this compression whatever the name says. */
output *output_open_as(const char *path, container compression, unsigned threads, failure *why);

/* Whether it is being written as NAME.partial, and not directly. */
bool output_is_partial(const output *self);

bool output_is_terminal(const output *self);

bool output_write(output *self, span text, failure *why);

/* Writes the text that was held back to be compressed together with more. The bytes then depend on
 * where this was called. */
bool output_flush(output *self, failure *why);

/* Ends the text and stores it as safe_file_store does, so that only naming the file is left. With
 * several outputs, finish all before closing any. Finishing NULL does nothing. */
bool output_finish(output *self, failure *why);

/* Ends this file as OUTPUT_UNNAMED, and goes on in another with the same compression. */
bool output_switch(output *self, const char *path, failure *why);

/* Frees the output, whatever it returns. Closing NULL does nothing. */
bool output_close(output *self, output_ending ending, failure *why);

/* Opens, writes and closes. */
bool output_save(const char *path, span text, failure *why);

#endif
