/* Turns UTF-16 into UTF-8. */
#ifndef IO_UTF16_STREAM_H
#define IO_UTF16_STREAM_H

#include "io/stream.h"

bool starts_like_utf16(span start);

/* `below` starts with its byte order mark, which is passed on. Returns NULL without memory. */
stream *utf16_stream_new(stream *below);

#endif
