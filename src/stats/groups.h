/* Region statistics for each group of rows, gathered as a consumer of the pipeline.
 *
 * Each worker counts in a hash table of its own, and those are added up at the end. One that grows
 * large is handed over as an output block and starts again, so that many groups take their memory
 * once, and not once for each thread. */
#ifndef STATS_GROUPS_H
#define STATS_GROUPS_H

#include "base/siphash.h"
#include "batch/consumer.h"
#include "batch/fields.h"
#include "report/game_counts.h"
#include "report/histogram.h"

enum { MOST_KEYS = 64, MOST_GROUPS = 1000000 };

typedef enum key_source { FROM_COLUMN, FROM_KEPT, FROM_SIZE } key_source;

typedef struct group_key {
    span name;
    key_source source;
    unsigned index; /* of the column or the kept name */
} group_key;

typedef struct grouping {
    group_key keys[MOST_KEYS];
    size_t key_count;
    bool has_histograms;
} grouping;

enum { SIZE_KINDS = 4, SHARE_BINS = 10 };

/* The columns n, left_size, right_size and parent_size. */
extern const treecolor_field size_fields[SIZE_KINDS];

typedef struct group_bins {
    uint64_t sizes[SIZE_KINDS][HISTOGRAM_BINS - HISTOGRAM_ZERO_BIN];
    uint64_t shares[SHARE_BINS]; /* of n in the largest region: up to a tenth, above that, ... */
} group_bins;

/* After it lie its bins, if there are histograms, and its keys. Each of those is a cell's text,
 * with a size_t for its length before it and a NUL after it. It holds no pointer. */
typedef struct group {
    uint64_t hash;
    size_t keys_length;
    uint64_t strings; /* a bit for each key that some row had as a string */
    game_counts counts;
    value_range sizes[SIZE_KINDS];
    group_bins bins[];
} group;

typedef struct group_table {
    buffer groups; /* end to end */
    size_t count;
    size_t *slots; /* where a group starts, plus 1; or 0 */
    size_t capacity;
} group_table;

typedef struct key_cell {
    span text;
    bool is_string; /* in JSON */
    bool is_number;
    long double value;
} key_cell;

typedef struct sorted_group {
    const group *counted;
    const key_cell *keys;
} sorted_group;

typedef struct stats {
    const grouping *by;
    hash128 hash_key;
    group_table all;
    struct stats_worker *workers;
    unsigned threads;

    /* Once it is finished. Without keys there is one group, even of no rows. */
    sorted_group *sorted;
    size_t count;
    group *total;
    arena memory;
} stats;

/* Call stats_free whatever this returns. */
bool stats_start(stats *self, const grouping *by, unsigned threads, consumer *sink, failure *why);

/* After the run. */
bool stats_finish(stats *self, failure *why);

/* Needs histograms. */
histogram group_histogram(const group *self, size_t kind);

void stats_free(stats *self);

#endif
