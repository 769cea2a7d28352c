/* From files to results, in input order, on all threads.
 *
 * A consumer turns each batch of results into a parcel of bytes, in parallel, and gets its parcels
 * back one at a time and in order. A parcel may wait on disk in between, so it must not point
 * into the batch. */
#ifndef BATCH_PIPELINE_H
#define BATCH_PIPELINE_H

#include "batch/settings.h"
#include "io/listing.h"
#include "parse/instance.h"
#include "sched/sched.h"

enum { PROBLEMS_SHOWN = 20 };

typedef struct tally {
    uint64_t rows;
    uint64_t by_status[STATUS_COUNT];
    uint64_t blue_wins;
    uint64_t files;
    uint64_t prose_lines;
    uint64_t text_bytes;   /* once decompressed */
    uint64_t stored_bytes; /* as the listing counts them */
} tally;

/* The memory that `inspect` may use. */
typedef struct inspection {
    arena *scratch; /* lasts for this record */
    arena *kept;    /* lasts until the batch is rendered */
} inspection;

typedef struct consumer {
    void *context;

    /* Optional, parallel: sees each solved record's tree, and may set the result's `note`.
     * Returns false without memory. */
    bool (*inspect)(void *context, instance *solved, result *row, inspection memory);

    /* Parallel: appends to an empty `parcel`. `worker` is below the thread count, and no two
     * calls run with the same one. */
    bool (*render)(void *context, const section *sections, size_t count, unsigned worker,
                   buffer *parcel, failure *why);

    /* In order: gets each parcel that is not empty, aligned for any type. To end the run early
     * with no message, fail with FAILURE_STOPPED. */
    bool (*deliver)(void *context, span parcel, failure *why);
} consumer;

/* Someone who tells the user how it goes. Calls come one at a time, each after a delivery. */
typedef struct observer {
    void *context;
    void (*problem)(void *context, const char *text); /* the first PROBLEMS_SHOWN */
    void (*progress)(void *context, const tally *so_far);
} observer;

typedef struct run_report {
    tally tally;
    omissions left_out; /* the caller frees its buffer, also after a failure */
    sched_times times;
    double gzip_seconds; /* spent reading ordinary gzip files, each of which takes one thread */
} run_report;

/* Returns false if the run failed or was stopped. Bad input does neither: it gives results.
 * `watcher` may be NULL. */
bool pipeline_run(const settings *options, const listing *inputs, const consumer *sink,
                  const observer *watcher, run_report *report, failure *why);

#endif
