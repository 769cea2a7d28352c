/* A run's report as JSON, for --summary. */
#ifndef REPORT_RUN_SUMMARY_H
#define REPORT_RUN_SUMMARY_H

#include "batch/run_report.h"
#include "report/json_writer.h"

/* Writes its keys into an open object. The run must have listed its files. */
void run_summary_write(json_writer *json, const run_report *report);

#endif
