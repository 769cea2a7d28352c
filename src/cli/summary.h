#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "batch/pipeline.h"

/* One line on standard error: the rows by status, what was left out, and the speed. */
void say_summary(const run_report *report);

#endif
