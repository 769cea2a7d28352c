/* Writes cases back out, as a consumer of the pipeline.
 *
 * Workers spell, hash, write and compress. Only three things need the order of the whole input, and
 * so a serial step: which of two equal cases is the first, where a numbered file ends, and which
 * record gives `csv` its columns. */
#ifndef CONVERT_CONVERSION_H
#define CONVERT_CONVERSION_H

#include "audit/seen_set.h"
#include "batch/consumer.h"
#include "convert/destination.h"

/* What becomes of a row. */
typedef enum row_disposition {
    ROW_WRITTEN,
    ROW_FILTERED,
    ROW_DUPLICATE,
    ROW_REJECTED,
    DISPOSITION_COUNT
} row_disposition;

typedef struct conversion_counts {
    uint64_t by_disposition[DISPOSITION_COUNT];
    uint64_t unrepresentable; /* those rejected because the format cannot hold them */
    uint64_t conflicts;       /* duplicates with the opposite answer to the first's */
    uint64_t nested_cases;    /* written with a field that may read back as a case of its own */
} conversion_counts;

typedef struct conversion {
    convert_plan *plan;
    destination *to;
    output *rejects; /* or NULL */
    conversion_counts counts;
    buffer first_unrepresentable; /* as "file:line: cause" */
    buffer lost;                  /* these two as in carry_notes */
    buffer renamed;

    hash128 key;
    seen_set seen;
    uint64_t chosen;    /* cases to be written, so far */
    bool needs_columns; /* until the first of those */
    arena columns;
    arena *scratch; /* one for each worker, and last one for choosing */
} conversion;

/* `plan` is that of `to`, and gets its columns here. The run must keep origins. Call
 * conversion_free whatever this returns. */
bool conversion_start(conversion *self, convert_plan *plan, destination *to, output *rejects,
                      consumer *sink, failure *why);

void conversion_free(conversion *self);

#endif
