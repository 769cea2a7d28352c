#include "bench/scaling.h"

#include <math.h>

static const double shortest_pass = 0.02; /* seconds */

/* Below this, reading the clock and waking threads are much of it. */
static const double least_sound_share = 0.01;

activity activity_at(const sched_times *times, int index)
{
    const double *in = times->in_step;
    const activity all[ACTIVITY_COUNT] = {
        {"plan", "open files, read streams, inflate unsplit gzip", in[STEP_PLAN], true},
        {"fetch", "read plain files, inflate BGZF and split gzip",
         in[STEP_FETCH] + in[STEP_PREFETCH], false},
        {"cut", "settle where records end", in[STEP_SEGMENT] + in[STEP_SCAN], true},
        {"solve", "find records, parse and solve", in[STEP_SPECULATE] + in[STEP_WORK], false},
        {"number", "number the cases", in[STEP_NUMBER], true},
        {"format", "make the CSV rows", in[STEP_RENDER], false},
        {"deliver", "hand them over in order, or write them", in[STEP_DELIVER], true},
        [ACTIVITY_SCHEDULE] = {"schedule", "choose the next step", times->choosing, true},
        [ACTIVITY_IDLE] = {"idle", "wait for work", times->idle, false},
    };
    return all[index];
}

void activity_set(sched_times *times, int index, double seconds)
{
    double *in = times->in_step;
    double *const all[ACTIVITY_COUNT] = {&in[STEP_PLAN],    &in[STEP_FETCH],  &in[STEP_SCAN],
                                         &in[STEP_WORK],    &in[STEP_NUMBER], &in[STEP_RENDER],
                                         &in[STEP_DELIVER], &times->choosing, &times->idle};
    *all[index] = seconds;
}

double serial_share_of(const sched_times *times)
{
    double serial = 0;
    double busy = 0;
    for (int index = 0; index < ACTIVITY_IDLE; index++) {
        activity each = activity_at(times, index);
        serial += each.is_serial ? each.seconds : 0;
        busy += each.seconds;
    }
    return busy > 0 ? serial / busy : 0;
}

scaling_figures scaling_figures_at(const scaling *self, size_t point)
{
    const scaling_point *runs = &self->points[point];
    double speedup = self->points[0].median / runs->median;
    double serial = serial_share_of(&runs->typical);
    /* On a busy machine, waking a thread alone can make a pass seem long enough. */
    bool is_too_short = fmin(runs->median, self->points[0].median) < shortest_pass;
    return (scaling_figures){.spread = (runs->slowest - runs->fastest) / runs->median,
                             .megabytes_per_second = (double)self->text_bytes / 1e6 / runs->median,
                             .instances_per_second = (double)self->instances / runs->median,
                             .speedup = speedup,
                             .efficiency = speedup / runs->threads,
                             .serial_share = serial,
                             .ceiling = 1 / serial,
                             .is_too_short = is_too_short,
                             .has_sound_ceiling =
                                 !is_too_short && runs->runs >= FEWEST_SOUND_RUNS &&
                                 runs->typical.threads > 1 && serial >= least_sound_share &&
                                 runs->serial_range <= serial / 2};
}

size_t scaling_find(const scaling *self, unsigned threads)
{
    size_t index = 0;
    while (index < self->count && self->points[index].threads != threads)
        index++;
    return index;
}
