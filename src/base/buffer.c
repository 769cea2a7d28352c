#include "base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 256 };

bool buffer_grow(buffer *self, size_t room)
{
    char *bytes = NULL;
    size_t capacity = 0;
    if (room < SIZE_MAX / 4 && self->length < SIZE_MAX / 4) {
        capacity = self->length + self->length / 2 + room + SMALLEST_CAPACITY;
        bytes = realloc(self->bytes, capacity);
    }
    if (!bytes) {
        self->failed = true;
        return false;
    }
    self->bytes = bytes;
    self->capacity = capacity;
    return true;
}

bool buffer_append(buffer *self, const void *bytes, size_t length)
{
    char *added = buffer_push(self, length);
    if (added && length > 0)
        memcpy(added, bytes, length);
    return !self->failed;
}

bool buffer_append_text(buffer *self, const char *text)
{
    return buffer_append(self, text, strlen(text));
}

bool buffer_printf(buffer *self, const char *format, ...)
{
    for (size_t room = 1; buffer_reserve(self, room);) {
        room = self->capacity - self->length;
        va_list values;
        va_start(values, format);
        int length = vsnprintf(self->bytes + self->length, room, format, values);
        va_end(values);
        if (length < 0)
            break;
        if ((size_t)length < room) {
            self->length += (size_t)length;
            return !self->failed;
        }
        room = (size_t)length + 1;
    }
    self->failed = true;
    return false;
}

void buffer_drop_front(buffer *self, size_t length)
{
    self->length -= length;
    if (length > 0)
        memmove(self->bytes, self->bytes + length, self->length);
}

const char *buffer_text(buffer *self)
{
    char *end = buffer_reserve(self, 1);
    if (!end || self->failed)
        return NULL;
    *end = '\0';
    return self->bytes;
}

void buffer_free(buffer *self)
{
    free(self->bytes);
    *self = (buffer){0};
}
