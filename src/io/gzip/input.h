/* The compressed bytes of a gzip stream: a buffer over the layer below. For chunks it can look
 * far ahead, by offset in a regular file, and otherwise by growing. */
#ifndef IO_GZIP_INPUT_H
#define IO_GZIP_INPUT_H

#include "io/stream.h"

/* Set the first two; the rest starts zeroed. The bytes from `at` to `end` are unread. */
typedef struct gzip_input {
    stream *below;
    size_t read_size; /* the most that is asked of it at a time */
    const char *at;
    const char *end;
    uint64_t end_offset; /* in the stream */
    buffer room;
} gzip_input;

static inline size_t input_available(const gzip_input *self)
{
    return (size_t)(self->end - self->at);
}

static inline uint64_t input_offset(const gzip_input *self)
{
    return self->end_offset - input_available(self);
}

/* Returns false without memory. After that, filling needs none for up to INPUT_SIZE bytes. */
bool input_start(gzip_input *self);

enum { INPUT_SIZE = 112 << 10 }; /* holds any extra field, and any BGZF block */

/* Makes `wanted` bytes available in a row, unless the input ends first. */
bool input_fill(gzip_input *self, size_t wanted);

/* The bytes of a regular file that are still unread; UINT64_MAX for any other input. */
uint64_t input_left(const gzip_input *self);

/* Says where `length` bytes from an unread `offset` on are, or copies them, and consumes
 * none. They are fewer at the end, and none without memory. */
void input_store(gzip_input *self, uint64_t offset, size_t length, stored_bytes *stored);

/* Moves forwards, over bytes that were stored. */
bool input_skip_to(gzip_input *self, uint64_t offset);

#endif
