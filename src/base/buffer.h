/* A growing run of bytes, also used as a growing array. A zeroed buffer is empty.
 *
 * Running out of memory sets `failed`, which stays set, so a run of appends needs one check. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"
#include "base/span.h"

typedef struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} buffer;

bool buffer_grow(buffer *self, size_t room);

/* Returns `room` writable bytes at the end, without counting them yet, or NULL. */
static inline char *buffer_reserve(buffer *self, size_t room)
{
    if (UNLIKELY(room >= self->capacity - self->length) && !buffer_grow(self, room))
        return NULL;
    return self->bytes + self->length;
}

/* Adds `size` bytes for the caller to fill, or returns NULL. */
static inline void *buffer_push(buffer *self, size_t size)
{
    char *added = buffer_reserve(self, size);
    if (added)
        self->length += size;
    return added;
}

static inline span buffer_span(const buffer *self)
{
    return (span){self->bytes ? self->bytes : "", self->length};
}

bool buffer_append(buffer *self, const void *bytes, size_t length);
bool buffer_append_text(buffer *self, const char *text);
bool buffer_printf(buffer *self, const char *format, ...) PRINTF_LIKE(2, 3);

/* Removes so many bytes from the start. */
void buffer_drop_front(buffer *self, size_t length);

/* The contents with a NUL after them, or NULL if memory ever ran out. */
const char *buffer_text(buffer *self);

void buffer_free(buffer *self);

#endif
