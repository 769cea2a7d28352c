/* The text of a lane, laid end to end so that a record is never in pieces.
 *
 *     | cut into batches | needed by the cutter | not yet cut   | free |
 *     0                 kept                  filled          issued  capacity
 *
 * Pieces are fetched straight to their place, in parallel. When the slab has served long enough,
 * the reel turns: the unfinished record alone is copied to the start of a fresh one. It turns just
 * after a cut if it can, when that record is still short. */
#ifndef BATCH_REEL_H
#define BATCH_REEL_H

#include "base/slab.h"
#include "base/span.h"

/* The copy that a turn leaves to be made. A zeroed one is made already. */
typedef struct reel_carry {
    slab *from; /* held until then */
    span text;
    char *to;
} reel_carry;

void carry_over(reel_carry *self);

/* Set the first two; the rest starts zeroed. While fetches are pending, `issued` is the planner's
 * and `kept` and `filled` are the cutter's, and the reel cannot turn. */
typedef struct reel {
    slab_pool *pool;
    size_t room; /* what one batch may need */
    slab *slab;
    size_t kept;
    size_t filled;
    size_t issued;
    size_t turn_after; /* it turns once so many bytes of the slab are cut */
    size_t longest;    /* the most text that the cutter has needed at once */
    reel_carry carry;  /* make it, or give it to the next fetch, before the text is read */
    atomic_bool wants_turn;
} reel;

static inline bool reel_has_room(reel *self)
{
    return self->slab && self->slab->capacity - self->issued >= self->room &&
           !atomic_load(&self->wants_turn);
}

/* Makes `room` free. Returns false without memory. */
bool reel_turn(reel *self);

static inline char *reel_free_space(const reel *self)
{
    return self->slab->bytes + self->issued;
}

static inline span reel_needed(const reel *self)
{
    return (span){self->slab->bytes + self->kept, self->filled - self->kept};
}

void reel_let_go(reel *self, size_t length);

/* Gives the slab back, when the lane is done. */
void reel_release(reel *self);

#endif
