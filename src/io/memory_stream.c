#include "io/memory_stream.h"

typedef struct memory_stream {
    stream base;
    span rest;
} memory_stream;

static span take_bytes(stream *base, size_t wanted)
{
    span *rest = &((memory_stream *)base)->rest;
    span taken = {rest->at, rest->length < wanted ? rest->length : wanted};
    *rest = span_between(span_end(taken), span_end(*rest));
    return taken;
}

static size_t read_memory(stream *base, char *to, size_t room)
{
    span taken = take_bytes(base, room);
    memcpy(to, taken.at, taken.length);
    return taken.length;
}

static size_t fetch_memory(piece *self, fetch_tools *tools, char *to, failure *why)
{
    (void)tools;
    (void)why;
    memcpy(to, self->context, self->length);
    return self->length;
}

static bool claim_memory(stream *base, size_t wanted, piece *claimed)
{
    span taken = take_bytes(base, wanted);
    if (taken.length == 0)
        return false;
    claimed->fetch = fetch_memory;
    claimed->context = (void *)taken.at;
    claimed->length = taken.length;
    return true;
}

stream *memory_stream_new(span bytes)
{
    static const stream_class memory_class = {.read = read_memory, .claim = claim_memory};
    memory_stream *self = stream_new(&memory_class, sizeof *self, NULL);
    if (!self)
        return NULL;
    self->rest = bytes;
    return &self->base;
}
