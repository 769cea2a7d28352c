#include "io/piece.h"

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
    if (self->state)
        self->destroy(self->state);
    buffer_free(&self->stored);
    buffer_free(&self->scratch);
}
