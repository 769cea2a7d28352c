/* Turns records into results. Each worker has a solver, whose memory serves record after record. */
#ifndef BATCH_SOLVER_H
#define BATCH_SOLVER_H

#include "batch/consumer.h"
#include "batch/fields.h"
#include "parse/batch_parser.h"

/* Set the first group; the rest starts zeroed. */
typedef struct solver {
    const parse_rules *rules;
    const consumer *sink; /* optional; only `inspect` and `wants_tree` are used */
    bool has_answer_file; /* these two may change with the file */
    bool keeps_trees;

    bool wants_measures;
    bool wants_shape_hash;
    arena scratch;
    batch_parser parser;
    struct result_list *out; /* of the batch at hand */
} solver;

/* Where results go. Their texts lie in the records' own, or in `kept`. */
typedef struct result_list {
    buffer results;
    arena *kept;
    uint64_t lines; /* of JSON Lines, so far; a result's `line` is counted likewise */
    uint64_t prose_lines;
    unsigned roles; /* those of all its records' origins */
    buffer *unread; /* these two as in a record_list */
    buffer *lost;
} result_list;

static inline size_t result_count(const result_list *list)
{
    return list->results.length / sizeof(result);
}

static inline result *result_at(const result_list *list, size_t index)
{
    return (result *)list->results.bytes + index;
}

/* Adds a result for each game in some records: exactly one for an array or an edge list. Returns
 * false without memory. */
bool solver_solve(solver *self, const record *records, size_t count, result_list *out);

/* Fills in `row`, all but its line, for a game whose tree lies in `scratch`. If that or `kept` has
 * failed afterwards, the row means nothing. */
void solver_play(solver *self, parsed_game *game, arena *kept, result *row);

/* Has it compute what these columns need. */
void solver_set_columns(solver *self, const column_list *columns);

void solver_free(solver *self);

#endif
