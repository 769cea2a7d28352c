/* One run of a solution on one file of cases. */
#ifndef JUDGE_RUN_ATTEMPT_H
#define JUDGE_RUN_ATTEMPT_H

#include "judge/run/solution.h"
#include "judge/run/test_set.h"

typedef struct attempt {
    const solution *by;
    const test_set *tests; /* for its format and style */
    const confinement *within;
    run_limits limits; /* that on output grows with the cases */
    const char *input;
    uint64_t cases;
    span answers; /* an output that needs no checking, or no text */
} attempt;

static inline input_target input_target_of(const solution *by)
{
    return by->has_driver ? FOR_DRIVER : FOR_PROGRAM;
}

/* A supervisor_task, whose context is an attempt. */
bool attempt_run(void *context, const char *folder, grade *graded, failure *why);

#endif
