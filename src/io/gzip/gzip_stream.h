/* Inflates gzip with any number of members. Where those are BGZF blocks, they can be claimed. */
#ifndef IO_GZIP_GZIP_STREAM_H
#define IO_GZIP_GZIP_STREAM_H

#include "io/gzip/inflater.h"
#include "io/stream.h"

/* Reads at most `read_size` bytes at a time from below. Returns NULL without memory. */
stream *gzip_stream_new(stream *below, const inflater *with, size_t read_size);

/* Whether `layer` is gzip whose latest member is not BGZF, and so takes a thread to itself. */
bool is_ordinary_gzip(const stream *layer);

#endif
