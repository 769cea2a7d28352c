/* How a run goes, and how it went. */
#ifndef BATCH_RUN_REPORT_H
#define BATCH_RUN_REPORT_H

#include "batch/fields.h"
#include "batch/result.h"
#include "io/gzip/split_sizes.h"
#include "io/listing.h"
#include "sched/sched.h"

/* What is known of a run besides its counts. A zeroed one is empty. */
typedef struct remarks {
    buffer left_out;     /* of file notes */
    buffer cut_short;    /* likewise: files whose rest was skipped */
    buffer unread;       /* a name set of true-or-false fields, in records with no answer */
    buffer lost;         /* a name set of fields that some records could not be given */
    buffer file_tallies; /* if the settings list files */
    buffer file_names;   /* for those, each with a NUL after it */
} remarks;

typedef struct file_tally {
    uint64_t rows;
    uint64_t ok;
    bool is_complete;
    bool continues; /* in a job, a file that an earlier one has started */
} file_tally;

enum { REMARK_TEXTS = 6 };

/* All that a spool needs to keep of it. */
void remarks_view(const remarks *self, span texts[REMARK_TEXTS]);
bool remarks_merge(remarks *self, const span texts[REMARK_TEXTS]);

/* Counts a section, of which so many rows are ok, to its file. */
void remarks_count_file(remarks *self, const section *place, uint64_t ok);

static inline size_t remarks_file_count(const remarks *self)
{
    return self->file_tallies.length / sizeof(file_tally);
}

bool remarks_are_empty(const remarks *self);
bool remarks_failed(const remarks *self);
void remarks_clear(remarks *self);
void remarks_free(remarks *self);

enum { PROBLEMS_SHOWN = 20 };

typedef struct tally {
    uint64_t rows;
    uint64_t by_status[STATUS_COUNT];
    uint64_t blue_wins;
    uint64_t answers; /* solved records that had one */
    uint64_t files;
    uint64_t unchecked_answer_files;
    uint64_t kept_names; /* a bit for each name of --keep that some record had */
    uint64_t roles;      /* those of all records' origins */
    uint64_t prose_lines;
    uint64_t text_bytes;   /* once decompressed */
    uint64_t stored_bytes; /* as the listing counts them */
} tally;

/* A bit for each role, as in `roles`, that --field names but no record had. */
unsigned tally_unmatched_roles(const tally *self, const parse_rules *rules);

/* Someone who tells the user how it goes. Calls come one at a time, each after a delivery. */
typedef struct observer {
    void *context;
    /* Gets the first PROBLEMS_SHOWN, and after them the first of each further status. */
    void (*problem)(void *context, const char *text);
    void (*progress)(void *context, const tally *so_far);
} observer;

typedef struct run_report {
    tally tally;
    remarks remarks; /* the caller frees them, also after a failure */
    sched_times times;
    split_report split;
} run_report;

#endif
