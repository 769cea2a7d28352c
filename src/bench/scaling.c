#include "bench/scaling.h"

activity activity_at(const sched_times *times, int index)
{
    static const struct {
        const char *name, *meaning;
    } words[ACTIVITY_COUNT] = {
        [STEP_PLAN] = {"plan", "open files, read streams, inflate unsplit gzip"},
        [STEP_FETCH] = {"fetch", "read plain files, inflate BGZF and split gzip"},
        [STEP_CUT] = {"cut", "find where records end"},
        [STEP_WORK] = {"solve", "parse and solve"},
        [STEP_NUMBER] = {"number", "number the cases"},
        [STEP_RENDER] = {"format", "make the CSV rows"},
        [STEP_DELIVER] = {"deliver", "hand them over in order"},
        [ACTIVITY_SCHEDULE] = {"schedule", "choose the next step"},
        [ACTIVITY_IDLE] = {"idle", "wait for work"},
    };
    activity found = {.name = words[index].name, .meaning = words[index].meaning};
    if (index < STEP_COUNT) {
        found.seconds = times->in_step[index] + (index == STEP_FETCH ? times->in_errands : 0);
        found.is_serial = pipeline_steps[index].is_serial;
    } else {
        found.is_serial = index == ACTIVITY_SCHEDULE;
        found.seconds = found.is_serial ? times->choosing : times->idle;
    }
    return found;
}

static double serial_share(const sched_times *times)
{
    double serial = 0;
    double busy = 0;
    for (int index = 0; index < ACTIVITY_IDLE; index++) {
        activity each = activity_at(times, index);
        serial += each.is_serial ? each.seconds : 0;
        busy += each.seconds;
    }
    return serial / busy;
}

scaling_figures scaling_figures_at(const scaling *self, size_t point)
{
    const scaling_point *runs = &self->points[point];
    double speedup = self->points[0].median / runs->median;
    double serial = serial_share(&runs->typical);
    return (scaling_figures){.spread = (runs->slowest - runs->fastest) / runs->median,
                             .megabytes_per_second = (double)self->text_bytes / 1e6 / runs->median,
                             .instances_per_second = (double)self->instances / runs->median,
                             .speedup = speedup,
                             .efficiency = speedup / runs->threads,
                             .serial_share = serial,
                             .ceiling = 1 / serial};
}
