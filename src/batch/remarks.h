/* What the summary says of a run besides its counts. */
#ifndef BATCH_REMARKS_H
#define BATCH_REMARKS_H

#include "io/selection.h"

/* A zeroed one is empty. */
typedef struct remarks {
    omissions left_out;
    omissions cut_short; /* files whose rest was skipped */
    buffer unread;       /* a name set of true-or-false fields, in records with no answer */
} remarks;

enum { REMARK_TEXTS = 3 };

/* With its texts, all that a spool needs to keep of it. */
typedef struct remark_counts {
    uint64_t left_out;
    uint64_t cut_short;
} remark_counts;

remark_counts remarks_view(const remarks *self, span texts[REMARK_TEXTS]);
bool remarks_merge(remarks *self, remark_counts counts, const span texts[REMARK_TEXTS]);

static inline bool remarks_are_empty(const remarks *self)
{
    return self->left_out.count == 0 && self->cut_short.count == 0 && self->unread.length == 0;
}

static inline bool remarks_failed(const remarks *self)
{
    return self->left_out.named.failed || self->cut_short.named.failed || self->unread.failed;
}

void remarks_clear(remarks *self);
void remarks_free(remarks *self);

#endif
