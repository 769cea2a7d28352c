/* The bytes of a buffer that someone else owns. */
#ifndef IO_MEMORY_STREAM_H
#define IO_MEMORY_STREAM_H

#include "io/stream.h"

/* Returns NULL without memory. */
stream *memory_stream_new(span bytes);

#endif
