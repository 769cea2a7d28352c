#include "io/piece.h"

void piece_reset(piece *self)
{
    slab_release(self->held);
    *self = (piece){.stored.copy = self->stored.copy};
    self->stored.copy.length = 0;
}

size_t stored_read(const stored_bytes *self, char *to, failure *why)
{
    size_t got = read_unchanged(self->file, to, self->length, self->offset, why);
    if (got < self->length)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return got;
}

span stored_load(const stored_bytes *self, fetch_tools *tools, failure *why)
{
    if (!self->file)
        return buffer_span(&self->copy);
    char *room = buffer_reserve(&tools->stored, self->length);
    if (!room)
        fail_memory(why);
    return room ? (span){room, stored_read(self, room, why)} : span_of("");
}

void fetch_tools_free(fetch_tools *self)
{
    if (self->state)
        self->destroy(self->state);
    buffer_free(&self->stored);
    buffer_free(&self->scratch);
}
