/* How a solution did. */
#ifndef JUDGE_RUN_VERDICT_H
#define JUDGE_RUN_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum run_verdict {
    VERDICT_AC,
    VERDICT_WA,
    VERDICT_TLE,
    VERDICT_MLE,
    VERDICT_OLE,
    VERDICT_RTE,
    VERDICT_CE
} run_verdict;

/* It points nowhere, since it passes from one process to another. */
typedef struct grade {
    run_verdict verdict;
    uint64_t passed; /* cases, before the first failure */
    double seconds;  /* of processor time */
    bool has_read_input;
    bool was_starved; /* the clock ended it, or a kill that was not ours */
    bool was_refused; /* it says that the system denied it room or a process */
    char message[1024];
} grade;

static inline const char *verdict_name(run_verdict verdict)
{
    static const char *const names[] = {"AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE"};
    return names[verdict];
}

#endif
