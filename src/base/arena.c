#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 16 * 1024 };

typedef struct arena_block {
    struct arena_block *older;
    size_t capacity;
    alignas(max_align_t) char bytes[];
} arena_block;

bool arena_grow(arena *self, size_t size)
{
    arena_block *block = NULL;
    size_t capacity = 0;
    if (size < SIZE_MAX / 4) {
        capacity = (size + size / 4 + SMALLEST_BLOCK) & ~(size_t)(ARENA_ALIGNMENT - 1);
        if (capacity < self->next_capacity)
            capacity = self->next_capacity;
        block = malloc(sizeof *block + capacity);
    }
    if (!block) {
        self->failed = true;
        return false;
    }
    block->older = self->newest;
    block->capacity = capacity;
    self->has_several_blocks = self->newest != NULL;
    self->newest = block;
    self->bytes = block->bytes;
    self->used = 0;
    self->capacity = capacity;
    self->next_capacity = 0;
    return true;
}

/* Frees every block, and notes the size of one that would hold them all. */
void arena_merge(arena *self)
{
    size_t total = 0;
    for (arena_block *block = self->newest, *older; block; block = older) {
        older = block->older;
        total += block->capacity;
        free(block);
    }
    *self = (arena){.next_capacity = total, .failed = self->failed};
}

void *arena_take_zeroed(arena *self, size_t count, size_t size)
{
    void *taken = arena_take(self, count, size);
    return taken ? memset(taken, 0, count * size) : NULL;
}

span arena_copy(arena *self, span text)
{
    char *copy = arena_take(self, text.length + 1, 1);
    if (!copy)
        return (span){0};
    if (text.length > 0)
        memcpy(copy, text.at, text.length);
    copy[text.length] = '\0';
    return (span){copy, text.length};
}

span arena_printf(arena *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);

    char *text = length < 0 ? NULL : arena_take(self, (size_t)length + 1, 1);
    if (!text) {
        self->failed = true;
        return (span){0};
    }
    va_start(values, format);
    (void)vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return (span){text, (size_t)length};
}

void arena_free(arena *self)
{
    arena_merge(self);
    *self = (arena){0};
}
