#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "batch/pipeline.h"

/* One line on standard error: the rows by status, what was left out, and the speed. */
void say_summary(const run_report *report);

/* For a judge's command, which has no summary: a line about any files that were not read whole,
 * but for answer files. */
void say_omissions(const remarks *made);

#endif
