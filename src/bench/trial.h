/* One run of all that `solve` does, with a checksum of the rows in place of writing them. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "batch/pipeline.h"

typedef struct checksum {
    uint64_t length;
    uint32_t crc; /* CRC-32, as gzip has it */
} checksum;

typedef struct trial_result {
    checksum rows;
    tally tally;
    sched_times times;
    split_report split;
} trial_result;

/* `watcher` may be NULL. */
bool run_trial(const settings *options, const listing *inputs, const observer *watcher,
               trial_result *done, failure *why);

#endif
