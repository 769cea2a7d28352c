#include "io/stream.h"

#include <stdlib.h>

enum { PEEK_ROOM = 4096 };

void *stream_new(const stream_class *class, size_t size, stream *below)
{
    stream *self = calloc(1, size);
    if (self) {
        self->class = class;
        self->below = below;
    }
    return self;
}

stream *stream_free(stream *self)
{
    stream *below = self->below;
    if (self->class->free)
        self->class->free(self);
    buffer_free(&self->ahead);
    free(self);
    return below;
}

static size_t read_more(stream *self, char *to, size_t room)
{
    size_t length = self->has_ended ? 0 : self->class->read(self, to, room);
    self->has_ended = length == 0 || self->failure.kind != FAILURE_NONE;
    return length;
}

size_t stream_read(stream *self, char *to, size_t room)
{
    size_t length = self->ahead.length - self->ahead_used;
    if (length == 0)
        return read_more(self, to, room);
    length = length < room ? length : room;
    memcpy(to, self->ahead.bytes + self->ahead_used, length);
    self->ahead_used += length;
    return length;
}

span stream_peek(stream *self, size_t wanted)
{
    while (self->ahead.length < wanted && !self->has_ended) {
        char *to = buffer_reserve(&self->ahead, PEEK_ROOM);
        if (to)
            self->ahead.length += read_more(self, to, PEEK_ROOM);
        else
            self->has_ended = !fail_memory(&self->failure);
    }
    return buffer_span(&self->ahead);
}

bool stream_claim(stream *self, size_t wanted, piece *claimed)
{
    return self->class->claim && !self->has_ended && self->ahead_used == self->ahead.length &&
           self->class->claim(self, wanted, claimed);
}

bool stream_start_prefetch(stream *self, thread_load load, piece *prefetch)
{
    for (; self; self = self->below)
        if (self->class->start_prefetch && !self->has_ended &&
            self->class->start_prefetch(self, load, prefetch))
            return true;
    return false;
}

bool stream_awaits_prefetch(stream *self)
{
    for (; self; self = self->below)
        if (self->class->awaits_prefetch && !self->has_ended && self->class->awaits_prefetch(self))
            return true;
    return false;
}

bool stream_inherit_failure(stream *self)
{
    const failure *below = &self->below->failure;
    if (below->kind != FAILURE_NONE && self->failure.kind == FAILURE_NONE)
        self->failure = *below;
    return below->kind != FAILURE_NONE;
}

void piece_reset(piece *self)
{
    slab_release(self->held);
    *self = (piece){.stored.copy = self->stored.copy};
    self->stored.copy.length = 0;
}

size_t fetch_stored(piece *self, fetch_tools *tools, char *to, failure *why)
{
    (void)tools;
    size_t got =
        read_unchanged(self->stored.file, to, self->stored.length, self->stored.offset, why);
    if (got < self->stored.length)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return got;
}

span piece_load(piece *self, fetch_tools *tools, failure *why)
{
    if (!self->stored.file)
        return buffer_span(&self->stored.copy);
    char *room = buffer_reserve(&tools->stored, self->stored.length);
    if (!room)
        fail_memory(why);
    return room ? (span){room, fetch_stored(self, tools, room, why)} : span_of("");
}

void fetch_tools_free(fetch_tools *self)
{
    buffer_free(&self->stored);
    buffer_free(&self->scratch);
}
