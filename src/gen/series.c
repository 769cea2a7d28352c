#include "gen/series.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/number.h"
#include "io/folders.h"

enum { FEWEST_DIGITS = 4 };

/* All numbers have the same width, so that the order of the names is the order of the cases. */
static bool append_name(const corpus_plan *plan, uint64_t number, buffer *to)
{
    char digits[NUMBER_ROOM];
    int width = (int)(write_unsigned(digits, plan->files) - digits);
    return buffer_printf(to, "%s/%0*" PRIu64 "%s", plan->path,
                         width > FEWEST_DIGITS ? width : FEWEST_DIGITS, number,
                         case_extension(plan->style.format));
}

static bool open_next(series *self, failure *why)
{
    const corpus_plan *plan = self->plan;
    uint64_t share = plan->amount;
    if (plan->files > 0)
        share = plan->amount / plan->files + (self->opened < plan->amount % plan->files);
    self->end += share;
    self->opened++;

    self->scratch.length = 0;
    if (plan->files > 0 && !append_name(plan, self->opened, &self->scratch))
        return fail_memory(why);
    if (plan->files > 0 && self->opened == 1 &&
        !make_parent_folders(self->scratch.bytes, NULL, why))
        return false;
    self->out = output_open(plan->files > 0 ? self->scratch.bytes : plan->path, plan->threads, why);
    if (!self->out)
        return false;

    self->scratch.length = 0;
    if (!case_append_heading(&plan->style, share, &self->scratch))
        return fail_memory(why);
    return output_write(self->out, buffer_span(&self->scratch), why);
}

static bool close_current(series *self, output_ending ending, failure *why)
{
    output *out = self->out;
    self->out = NULL;
    return output_close(out, ending, why);
}

bool series_open(series *self, const corpus_plan *plan, failure *why)
{
    *self = (series){.plan = plan};
    return open_next(self, why);
}

bool series_advance(series *self, failure *why)
{
    return close_current(self, OUTPUT_COMPLETE, why) && open_next(self, why);
}

bool series_close(series *self, bool is_whole, failure *why)
{
    while (is_whole && self->opened < self->plan->files)
        is_whole = series_advance(self, why);
    bool is_closed = close_current(self, is_whole ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why);
    buffer_free(&self->scratch);
    return is_whole && is_closed;
}

bool series_has_leftovers(const corpus_plan *plan)
{
    buffer name = {0};
    bool is_there = append_name(plan, plan->files + 1, &name) && access(name.bytes, F_OK) == 0;
    buffer_free(&name);
    return is_there;
}
