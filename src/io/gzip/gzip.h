/* Reads gzip and BGZF as a stream. This is the way into a folder that has three jobs:
 *
 *   Framing    framing.h          members' headers, trailers and CRCs; writing BGZF
 *   Inflating  inflate_block.h    our decoder, with inflate_huffman.h and inflate_kernel.h
 *              inflate.h          the serial inflater, which runs it with the text so far
 *              inflate_chunk.h    chunks, which run it from mid-stream without that text
 *   Splitting  split.h            which chunks to inflate ahead, which to trust, and when it pays
 *
 * gzip.c is the reader that drives them. It walks the members in order, through the buffer in
 * input.h, and gets their text in one of three ways:
 *
 *   1. A BGZF block states its size, so the reader steps over it, and any thread inflates it.
 *   2. Where another thread has inflated a chunk that starts at the reader's very bit, the reader
 *      steps over that, and any thread turns it into text.
 *   3. Everything else goes through the serial inflater, for which a chunk may have decoded it.
 *
 * The first two give out pieces (io/stream.h). Every member's CRC and length are checked in all
 * three. */
#ifndef IO_GZIP_GZIP_H
#define IO_GZIP_GZIP_H

#include "io/gzip/inflate.h"
#include "io/gzip/split.h"

typedef struct gzip_options {
    const inflater *inflater;
    size_t read_size;     /* the most that is read from below at a time */
    split_context *split; /* NULL never to split; it must outlast the prefetch tasks */
} gzip_options;

/* Returns NULL without memory. */
stream *gzip_stream_new(stream *below, const gzip_options *options);

#endif
