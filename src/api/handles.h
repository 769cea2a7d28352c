/* What lies behind the public interface's opaque types. */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include "batch/settings.h"
#include "batch/solver.h"

struct treecolor_options {
    settings settings;
};

/* A result stands alone, with its own copy of each text, so that it can wait in a parcel. Its
 * cells' texts follow it in memory, each ending in a NUL. */
typedef struct cell_table {
    size_t size;          /* with the texts, and padding for a table after it */
    uint32_t has_integer; /* a bit for each field */
    int64_t integers[FIELD_COUNT];
    size_t text_ends[FIELD_COUNT];
} cell_table;

struct treecolor_result {
    const cell_table *cells; /* NULL if all are empty */
    struct analysis *memory; /* for treecolor_analyze; NULL in a callback's result */
};

typedef struct analysis {
    buffer cells;
    arena kept;
    solver solver;
} analysis;

/* Frees the memory, which also forgets that it ever ran out. */
void analysis_clear(analysis *self);

/* Appends a table for `row`. Returns false without memory. */
bool cell_table_append(const section *place, const result *row, buffer *to);

static inline settings settings_of(const treecolor_options *options)
{
    return options ? options->settings : settings_default();
}

treecolor_error error_of(const failure *why);

#endif
