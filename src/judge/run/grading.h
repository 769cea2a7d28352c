/* Builds, runs and shrinks for all solutions, with several supervisors at a time. The grades do not
 * depend on how many. */
#ifndef JUDGE_RUN_GRADING_H
#define JUDGE_RUN_GRADING_H

#include "io/output.h"
#include "judge/run/attempt.h"
#include "judge/run/package_rules.h"
#include "judge/run/submissions.h"

typedef struct grading {
    submissions solutions;
    const test_set *tests; /* whose folder takes all that is made */
    package_rules package; /* zeroed if there is none */
    confinement within;    /* with all that is to be hidden, and nothing allowed yet */
    run_limits limits;
    const char *shrink_folder; /* which exists; or NULL */
    double shrink_seconds;
    unsigned width;

    size_t rejected; /* these two count the rows so far */
    size_t ungraded;
} grading;

/* Writes a header, and each solution's row as soon as those before it are written. */
bool grading_run(grading *self, output *out, failure *why);

/* Where a small failing case goes. */
file_path grading_shrunk_path(const grading *self, const solution *one);

#endif
