/* Times a corpus on 1, 2, 4 ... threads. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "batch/pipeline.h"
#include "bench/scaling.h"

typedef struct checksum {
    uint64_t length;
    uint32_t crc; /* CRC-32, as gzip has it */
} checksum;

typedef struct trial_result {
    checksum rows;
    checksum verdicts;
    tally tally;
    sched_times times;
    double processor_time;
    split_report split;
} trial_result;

/* One run of all that `solve` does, with checksums of the rows and the verdicts in place of writing
 * them. It says what the corpus is, and is not timed. `watcher` may be NULL. */
bool run_first_trial(const settings *options, const listing *inputs, const observer *watcher,
                     trial_result *done, failure *why);

/* Goes up to the options' threads, with `repeats` timed runs on each count, and fills in the corpus
 * and the points. Fails as FAILURE_DAMAGE if an input is unreadable, and also fails if there is no
 * case or if a run's rows are not those of `first`. If the rows cannot be written to TMPDIR, it
 * only leaves out the run to a file, and says why in `unwritten`. */
bool measure_scaling(const settings *options, const listing *inputs, const trial_result *first,
                     unsigned repeats, scaling *measured, failure *unwritten, failure *why);

#endif
