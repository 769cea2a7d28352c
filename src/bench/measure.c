#include "bench/measure.h"

#include <stdlib.h>

#include "bench/system.h"

typedef struct workload {
    settings options;
    const listing *inputs;
    checksum rows;
} workload;

static bool describe_corpus(const trial_result *survey, scaling *measured, failure *why)
{
    const tally *counted = &survey->tally;
    if (counted->by_status[TREECOLOR_STATUS_UNREADABLE] > 0)
        return fail(why, FAILURE_DAMAGE, "some input was unreadable, so nothing was measured");
    if (counted->rows == 0)
        return fail(why, FAILURE_USAGE, "the input has no case, so there is nothing to measure");
    measured->files = counted->files;
    measured->instances = counted->rows;
    measured->text_bytes = counted->text_bytes;
    measured->output_crc = survey->rows.crc;
    return true;
}

static bool run_again(const workload *load, unsigned threads, trial_result *done, failure *why)
{
    settings options = load->options;
    options.threads = threads;
    return run_trial(&options, load->inputs, NULL, done, why) &&
           ((done->rows.crc == load->rows.crc && done->rows.length == load->rows.length) ||
            fail(why, FAILURE_SYSTEM,
                 "a run with -j %u gave different output from the first; unless the input changed "
                 "meanwhile, that is a bug in treecolor, or this machine is broken",
                 threads));
}

/* Makes the points, and measures memory on the way. */
static bool warm_up(const workload *load, scaling *measured, failure *why)
{
    unsigned most = load->options.threads < team_limit() ? load->options.threads : team_limit();
    for (unsigned threads = 1;; threads = 2 * threads < most ? 2 * threads : most) {
        forget_peak_memory();
        trial_result done;
        if (!run_again(load, threads, &done, why))
            return false;
        measured->points[measured->count++] =
            (scaling_point){.threads = threads, .peak_memory = peak_memory(), .split = done.split};
        if (threads == most)
            return true;
    }
}

static int compare_elapsed(const void *a, const void *b)
{
    double first = ((const sched_times *)a)->elapsed;
    double second = ((const sched_times *)b)->elapsed;
    return (first > second) - (first < second);
}

static void summarise(sched_times *runs, size_t count, scaling_point *point)
{
    qsort(runs, count, sizeof *runs, compare_elapsed);
    point->typical = runs[(count - 1) / 2];
    point->median = (point->typical.elapsed + runs[count / 2].elapsed) / 2;
    point->fastest = runs[0].elapsed;
    point->slowest = runs[count - 1].elapsed;
}

/* The thread counts take turns, so that a machine that slows down affects them all alike. */
static bool time_rounds(const workload *load, scaling *measured, failure *why)
{
    size_t repeats = measured->repeats;
    sched_times *runs = calloc(MOST_SCALING_POINTS * repeats, sizeof *runs);
    if (!runs)
        return fail_memory(why);
    bool is_timed = true;
    for (size_t round = 0; round < repeats; round++) {
        for (size_t i = 0; i < measured->count && is_timed; i++) {
            trial_result done;
            is_timed = run_again(load, measured->points[i].threads, &done, why);
            runs[i * repeats + round] = done.times;
        }
    }
    for (size_t i = 0; i < measured->count && is_timed; i++)
        summarise(runs + i * repeats, repeats, &measured->points[i]);
    free(runs);
    return is_timed;
}

bool measure_scaling(const settings *options, const listing *inputs, const trial_result *survey,
                     scaling *measured, failure *why)
{
    workload load = {*options, inputs, survey->rows};
    return describe_corpus(survey, measured, why) && warm_up(&load, measured, why) &&
           time_rounds(&load, measured, why);
}
