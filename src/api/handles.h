/* What lies behind the public interface's opaque types. */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/number.h"
#include "batch/run_report.h"
#include "batch/settings.h"
#include "batch/solver.h"

struct treecolor_options {
    settings settings;
    failure last_error;
};

/* Cells that have been spelled out. Several threads may read one result, hence the lock. */
typedef struct spelled_cells {
    pthread_mutex_t lock;
    atomic_uint done; /* a bit for each field */
    char texts[FIELD_COUNT][NUMBER_ROOM];
} spelled_cells;

/* The file, the id and the message each have a NUL after them. */
struct treecolor_result {
    section place; /* of `row` alone; it has no results if all cells are empty */
    result row;
    span message;
    spelled_cells *spelled;
    struct analysis *memory; /* for treecolor_analyze; NULL in a callback's result */
};

typedef struct analysis {
    spelled_cells spelled;
    arena kept;
    solver solver;
} analysis;

/* Frees the memory, which also forgets that it ever ran out. */
void analysis_clear(analysis *self);

/* Call this once `row` and the texts are set. */
static inline void result_show(treecolor_result *self)
{
    self->place.results = &self->row;
    self->place.count = 1;
    atomic_store_explicit(&self->spelled->done, 0, memory_order_relaxed);
}

/* Replaces what it holds with a run's report, which it takes over. Returns false without memory. */
bool summary_adopt(treecolor_summary *self, run_report *report);

static inline settings settings_of(const treecolor_options *options)
{
    return options ? options->settings : settings_default();
}

treecolor_error error_of(const failure *why);

#endif
