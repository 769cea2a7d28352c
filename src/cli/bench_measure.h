/* Times a corpus on 1, 2, 4 ... threads. */
#ifndef CLI_BENCH_MEASURE_H
#define CLI_BENCH_MEASURE_H

#include "cli/reading.h"
#include "report/scaling.h"

/* Goes up to the reading's threads, or as many as are granted, with `measured->repeats` timed runs
 * on each. Fills in the corpus and the points. Fails as FAILURE_DAMAGE if an input is unreadable,
 * and also fails if there is no case or if two runs give different rows. */
bool measure_scaling(reading *run, scaling *measured, failure *why);

#endif
