#include "io/gzip/input.h"

#include "io/file_stream.h"

bool input_start(gzip_input *self)
{
    self->at = self->end = buffer_reserve(&self->room, INPUT_SIZE);
    return self->at != NULL;
}

/* Moves the unread bytes to the front, unless they are many and there is room as it is. So however
 * far the input looks ahead, it moves no more bytes than it reads. */
static bool make_room(gzip_input *self, size_t wanted)
{
    size_t length = input_available(self);
    size_t before = (size_t)(self->at - self->room.bytes);
    if (length > before && before + wanted <= self->room.capacity)
        return true;
    if (wanted > INPUT_SIZE && !buffer_reserve(&self->room, 2 * wanted))
        return false;
    self->at = memmove(self->room.bytes, self->room.bytes + before, length);
    self->end = self->at + length;
    return true;
}

bool input_fill(gzip_input *self, size_t wanted)
{
    if (input_available(self) >= wanted)
        return true;
    if (!make_room(self, wanted))
        return false;
    for (size_t got = 1; input_available(self) < wanted && got > 0;) {
        size_t used = (size_t)(self->end - self->room.bytes);
        size_t room = self->room.capacity - used;
        got = stream_read(self->below, self->room.bytes + used,
                          room < self->read_size ? room : self->read_size);
        self->end += got;
        self->end_offset += got;
    }
    return input_available(self) >= wanted;
}

uint64_t input_left(const gzip_input *self)
{
    const file_stream *file = as_regular_file(self->below);
    if (!file)
        return UINT64_MAX;
    return input_available(self) +
           (file->stamp.size > file->offset ? file->stamp.size - file->offset : 0);
}

void input_store(gzip_input *self, uint64_t offset, size_t length, stored_bytes *stored)
{
    const file_stream *file = as_regular_file(self->below);
    uint64_t ahead = offset - input_offset(self);
    if (!file)
        (void)input_fill(self, (size_t)ahead + length);
    uint64_t left = file ? input_left(self) : input_available(self);
    left = left > ahead ? left - ahead : 0;
    stored->length = left < length ? (size_t)left : length;
    stored->file = file ? &file->stamp : NULL;
    if (file)
        stored->offset = file->offset - input_available(self) + ahead;
    else if (stored->length > 0 && !buffer_append(&stored->copy, self->at + ahead, stored->length))
        stored->length = 0;
}

bool input_skip_to(gzip_input *self, uint64_t offset)
{
    if (offset < input_offset(self))
        return false;
    if (offset <= self->end_offset) {
        self->at += offset - input_offset(self);
        return true;
    }
    file_stream *file = as_regular_file(self->below);
    if (file) {
        file_stream_seek(file, file->offset + (offset - self->end_offset));
        self->at = self->end;
        self->end_offset = offset;
    }
    return file != NULL;
}
