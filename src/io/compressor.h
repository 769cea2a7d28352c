/* Compresses pieces of text, each by itself. Gzip, zstd, xz and bzip2 all read such pieces, laid
 * end to end, as one stream, so any number of threads can share the work. Gzip is written as BGZF.
 */
#ifndef IO_COMPRESSOR_H
#define IO_COMPRESSOR_H

#include "base/failure.h"
#include "io/container.h"
#include "io/gzip/bgzf_writer.h"

/* For one thread at a time. It starts zeroed. */
typedef struct compressor {
    bgzf_writer *bgzf;
    buffer bytes; /* the last piece */
} compressor;

bool compressor_run(compressor *self, container kind, span text, failure *why);

void compressor_free(compressor *self);

#endif
