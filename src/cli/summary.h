/* The lines on standard error that end a run. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "batch/pipeline.h"

/* A short line for each thing that went wrong or was passed over, the most serious first, and then
 * one of totals. */
void say_summary(const run_report *report, uint64_t problems_shown);

/* For a judge's command, which has no summary: only the lines about files that were not read whole,
 * but for answer files. */
void say_files_not_read(const remarks *made);

/* A line that lists a name set after `what`, unless it is empty. */
void say_names(const buffer *names, const char *what);

#endif
