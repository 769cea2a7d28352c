/* The file or files of a corpus, opened one after another. Each gets its name once it is whole. */
#ifndef GEN_SERIES_H
#define GEN_SERIES_H

#include "gen/plan.h"
#include "io/output.h"

typedef struct series {
    const corpus_plan *plan;
    output *out;     /* the file that is open */
    uint64_t opened; /* how many have been */
    uint64_t end;    /* how much of the plan's amount is written when this file is full */
    buffer scratch;
} series;

/* Opens the first file, with its heading. Call series_close whatever this returns. */
bool series_open(series *self, const corpus_plan *plan, failure *why);

/* Completes the open file, and opens the next. */
bool series_advance(series *self, failure *why);

/* If the corpus `is_whole`, also makes the files that no case reached. True if all are written. */
bool series_close(series *self, bool is_whole, failure *why);

/* Whether the folder holds the file that would come after the last, as a longer series leaves it.
 */
bool series_has_leftovers(const corpus_plan *plan);

#endif
