/* Gives the checker the cases of any input that the pipeline can read. */
#ifndef JUDGE_POSING_H
#define JUDGE_POSING_H

#include "judge/kit/checker.h"

/* The `pose_cases` of a check_call, whose context is the `settings` to read with. A case that is
 * not ok is a failure. */
bool pose_input(const void *context, const char *path, checker *to, failure *why);

#endif
