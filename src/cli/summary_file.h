/* The option --summary, of solve and convert. */
#ifndef CLI_SUMMARY_FILE_H
#define CLI_SUMMARY_FILE_H

#include "cli/reading.h"
#include "io/output.h"

#define SUMMARY_OPTION                                                        \
    {                                                                         \
        "summary", 0, "FILE", "also write the run's counts and files as JSON" \
    }

typedef struct named_count {
    const char *name;
    uint64_t count;
} named_count;

/* Before the run. *out stays NULL if the option was not given. */
bool summary_file_open(reading *run, const arguments *given, output **out, failure *why);

/* Writes the run and the command's own counts, and finishes `out`, unless that is NULL. */
bool summary_file_finish(output *out, const reading *run, const named_count *counts, size_t count,
                         failure *why);

#endif
