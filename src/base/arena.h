/* Memory that is handed out in order and taken back all at once. A zeroed arena is empty.
 *
 * After a few resets it has one block that fits the work, and calls malloc no more. Pages that are
 * never touched cost nothing, so asking for an upper bound is cheap. Running out of memory sets
 * `failed`, which stays set until the arena is freed. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"
#include "base/span.h"

typedef struct arena {
    struct arena_block *newest;
    size_t used; /* of the newest block, like `capacity` */
    size_t capacity;
    char *bytes;
    size_t next_capacity;
    bool has_several_blocks;
    bool failed;
} arena;

enum { ARENA_ALIGNMENT = 16 };

bool arena_grow(arena *self, size_t size);
void arena_merge(arena *self);

/* Room for `count` items of `size` bytes, not cleared, or NULL. */
static inline void *arena_take(arena *self, size_t count, size_t size)
{
    size_t total;
    if (UNLIKELY(__builtin_mul_overflow(count, size, &total)))
        total = (size_t)-1;
    if (UNLIKELY(total >= self->capacity - self->used) && !arena_grow(self, total))
        return NULL;
    char *taken = self->bytes + self->used;
    self->used += (total + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    return taken;
}

void *arena_take_zeroed(arena *self, size_t count, size_t size);

/* These return text with a NUL after it; without memory, a span whose `at` is NULL. */
span arena_copy(arena *self, span text);
span arena_printf(arena *self, const char *format, ...) PRINTF_LIKE(2, 3);

static inline void arena_reset(arena *self)
{
    if (UNLIKELY(self->has_several_blocks))
        arena_merge(self);
    self->used = 0;
}

void arena_free(arena *self);

#endif
