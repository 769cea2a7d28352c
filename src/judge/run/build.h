/* From a solution's sources to the files and the command of a run. */
#ifndef JUDGE_RUN_BUILD_H
#define JUDGE_RUN_BUILD_H

#include "judge/run/solution.h"

/* Finds the tools that it needs, or sets its fault. It works in `folder`. */
void build_find_tools(solution *self, toolchain *tools, confinement *within, const char *folder);

/* Sets its commands for the form that it has now, or its fault. */
void build_plan(solution *self, const toolchain *tools, const run_limits *limits);

/* The limits for its runs. */
run_limits build_limits(const solution *self, run_limits given);

/* In a supervisor, since it edits the sources. Fills its folder, and gives AC or CE. */
bool build_run(solution *self, const confinement *within, grade *graded, failure *why);

/* Links its files into the folder of a run, so that a sandbox need allow no other. */
bool build_install(const solution *self, const char *folder, failure *why);

#endif
