/* One run of all that `solve` does, with a checksum of the rows in place of writing them. */
#ifndef CLI_BENCH_TRIAL_H
#define CLI_BENCH_TRIAL_H

#include "cli/reading.h"

typedef struct checksum {
    uint64_t length;
    uint32_t crc; /* CRC-32, as gzip has it */
} checksum;

/* Leaves its times in the reading's report. Only a run that `is_watched` shows problems and
 * progress. */
bool run_trial(reading *run, unsigned threads, bool is_watched, checksum *rows, failure *why);

#endif
