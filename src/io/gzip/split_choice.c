#include "io/gzip/split_choice.h"

/* Splitting usually adds less than half to the inflating, so this much sleep leaves a gain. */
static const double least_sleep = 0.6;

/* Below this, a stream is mostly stored: it is quick to read, and slow to search. */
static const double least_ratio = 1.2;

static void watch(split_choice *self, split_view front, thread_load load, uint64_t length)
{
    *self = (split_choice){.stage = SPLIT_WATCHING,
                           .watched_since = load,
                           .watched_text = front.text,
                           .watch_start = front.offset,
                           .watch_length = length};
}

/* What is left must also repay the first touch of the chunks' memory. */
static bool is_promising(const split_choice *self, split_view front, thread_load load,
                         const chunk_sizes *sizes)
{
    return load.idle - self->watched_since.idle >
               least_sleep * (load.now - self->watched_since.now) &&
           (double)(front.text - self->watched_text) >
               least_ratio * (double)(front.offset - self->watch_start) &&
           front.left >= 2 * (uint64_t)sizes->text;
}

bool split_choice_review(split_choice *self, split_view front, thread_load load,
                         const chunk_sizes *sizes)
{
    uint64_t length = self->watch_length;
    bool has_lost = self->stage == SPLIT_RACING && front.chunks_ahead == 0;
    bool has_run_dry =
        self->stage == SPLIT_WON && front.offset - self->last_gain > 2 * (uint64_t)front.range;
    if (length == 0) {
        watch(self, front, load, sizes->text / 8 + 1);
    } else if (has_lost || has_run_dry) {
        watch(self, front, load, 4 * length);
    } else if (self->stage == SPLIT_WATCHING && front.offset - self->watch_start >= length) {
        if (is_promising(self, front, load, sizes)) {
            self->stage = SPLIT_RACING;
            return true;
        }
        /* Longer, so that one moment's delay does not pass for the rule. */
        watch(self, front, load, length < sizes->text ? 2 * length : length);
    }
    return false;
}
