/* The solutions that the operands stand for. */
#ifndef JUDGE_RUN_SUBMISSIONS_H
#define JUDGE_RUN_SUBMISSIONS_H

#include "judge/run/solution.h"

/* A zeroed one is empty. */
typedef struct submissions {
    solution *each;
    size_t count;
    buffer left_out;     /* of file notes */
    command_line barred; /* as solution_gather takes them */
    buffer storage;
    buffer was_found; /* a bool for each: in a folder, and not named by the user */
} submissions;

/* Adds a file, or the solutions below a folder in the order of their names. One that cannot be
 * graded is listed with its fault. */
bool submissions_add(submissions *self, const char *path, failure *why);

/* No solution outside this file or folder gets a helper from it. */
void submissions_bar(submissions *self, const char *path);

/* Gives each its helpers and its form, and drops the helpers and unit tests that a folder holds. */
bool submissions_finish(submissions *self, solution_form form, failure *why);

/* The end of its path that tells it from the others: its name, after the folders that differ. */
const char *submissions_short_name(const submissions *self, const solution *one);

void submissions_free(submissions *self);

#endif
