#include "batch/reel.h"

void carry_over(reel_carry *self)
{
    if (self->from)
        memcpy(self->to, self->text.at, self->text.length);
    slab_release(self->from);
    self->from = NULL;
}

bool reel_turn(reel *self)
{
    carry_over(&self->carry);
    size_t length = self->issued - self->kept;
    if (self->longest < length)
        self->longest = length;
    size_t least = self->turn_after + self->longest + 2 * self->room;

    /* A fresh slab lets another thread copy the record, and enlarging may copy the whole slab. But
     * a huge record must not be held twice. */
    bool is_huge = length >= self->turn_after;
    bool is_quick = self->slab && self->slab->capacity >= least &&
                    (self->kept == 0 || length <= self->room / 4);
    slab *next;
    if (self->slab && !slab_is_shared(self->slab) && (is_huge || is_quick)) {
        if (self->kept > 0)
            memmove(self->slab->bytes, self->slab->bytes + self->kept, length);
        next = slab_enlarge(self->slab, least);
    } else {
        next = slab_take(self->pool, least);
        if (next && self->slab)
            self->carry =
                (reel_carry){self->slab, {self->slab->bytes + self->kept, length}, next->bytes};
    }
    if (!next)
        return false;
    self->slab = next;
    self->filled -= self->kept;
    self->kept = 0;
    self->issued = length;
    atomic_store(&self->wants_turn, false);
    return true;
}

void reel_let_go(reel *self, size_t length)
{
    self->kept += length;
    if (length > 0 && self->kept >= self->turn_after)
        atomic_store(&self->wants_turn, true);
}

void reel_release(reel *self)
{
    slab_release(self->carry.from);
    self->carry.from = NULL;
    slab_release(self->slab);
    self->slab = NULL;
    self->kept = self->filled = self->issued = self->longest = 0;
}
