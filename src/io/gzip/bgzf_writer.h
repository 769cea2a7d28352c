/* Writes BGZF: gzip members of at most 64 KiB that state their own size, so that they can be
 * compressed, and later inflated, in parallel. */
#ifndef IO_GZIP_BGZF_WRITER_H
#define IO_GZIP_BGZF_WRITER_H

#include "base/buffer.h"

/* Text in one block: little enough that it fits even if it cannot be compressed. */
enum { BGZF_BLOCK_TEXT = 0xFF00 };

typedef struct bgzf_writer bgzf_writer;

/* For one thread at a time. Returns NULL without memory. */
bgzf_writer *bgzf_writer_new(void);
void bgzf_writer_free(bgzf_writer *self);

/* Appends `text` to `blocks`. Returns false without memory. */
bool bgzf_compress(bgzf_writer *self, span text, buffer *blocks);

/* The empty block that tells a whole file from a cut one. */
span bgzf_end_marker(void);

#endif
