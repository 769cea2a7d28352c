#include "cli/bench_measure.h"

#include <stdlib.h>

#include "cli/bench_system.h"
#include "cli/bench_trial.h"

/* The first run says what the corpus is, and what every other run must give. */
static bool survey(reading *run, scaling *measured, checksum *rows, failure *why)
{
    if (!run_trial(run, run->settings.threads, true, rows, why))
        return false;
    const tally *counted = &run->report.tally;
    if (reading_exit_code(run) == EXIT_UNREADABLE)
        return fail(why, FAILURE_DAMAGE, "some input was unreadable, so nothing was measured");
    if (counted->rows == 0)
        return fail(why, FAILURE_USAGE, "the input has no case, so there is nothing to measure");
    measured->files = counted->files;
    measured->instances = counted->rows;
    measured->text_bytes = counted->text_bytes;
    measured->output_crc = rows->crc;
    return true;
}

static bool run_again(reading *run, unsigned threads, checksum wanted, failure *why)
{
    checksum rows;
    return run_trial(run, threads, false, &rows, why) &&
           ((rows.crc == wanted.crc && rows.length == wanted.length) ||
            fail(why, FAILURE_SYSTEM,
                 "a run with -j %u gave different output from the first; unless the input changed "
                 "meanwhile, that is a fault in treecolor or in this machine",
                 threads));
}

/* Makes the points, and measures memory on the way. */
static bool warm_up(reading *run, checksum wanted, scaling *measured, failure *why)
{
    unsigned most = run->report.times.threads; /* what the survey was granted */
    for (unsigned threads = 1;; threads = 2 * threads < most ? 2 * threads : most) {
        forget_peak_memory();
        if (!run_again(run, threads, wanted, why))
            return false;
        measured->points[measured->count++] =
            (scaling_point){.typical.threads = threads, .peak_memory = peak_memory()};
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
static bool time_rounds(reading *run, checksum wanted, scaling *measured, failure *why)
{
    size_t repeats = measured->repeats;
    sched_times *runs = calloc(MOST_SCALING_POINTS * repeats, sizeof *runs);
    if (!runs)
        return fail_memory(why);
    bool is_timed = true;
    for (size_t round = 0; round < repeats; round++) {
        for (size_t i = 0; i < measured->count && is_timed; i++) {
            is_timed = run_again(run, measured->points[i].typical.threads, wanted, why);
            runs[i * repeats + round] = run->report.times;
        }
    }
    for (size_t i = 0; i < measured->count && is_timed; i++)
        summarise(runs + i * repeats, repeats, &measured->points[i]);
    free(runs);
    return is_timed;
}

bool measure_scaling(reading *run, scaling *measured, failure *why)
{
    checksum rows;
    return survey(run, measured, &rows, why) && warm_up(run, rows, measured, why) &&
           time_rounds(run, rows, measured, why);
}
