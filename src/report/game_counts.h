/* What `stats` and `audit` both count of rows. Counts add up in any order, and start zeroed. */
#ifndef REPORT_GAME_COUNTS_H
#define REPORT_GAME_COUNTS_H

#include "batch/result.h"

enum { REGION_COUNT = TREECOLOR_REGION_CHILD + 1 };

typedef struct game_counts {
    uint64_t rows; /* all else is of the solved ones */
    uint64_t solved;
    uint64_t blue_wins;
    uint64_t answers;
    uint64_t wrong_answers;
    uint64_t best_in[REGION_COUNT]; /* a lone node has no region */
} game_counts;

/* Only an edge list has a further child, so reports leave that out unless it was counted. */
static inline bool region_is_listed(const uint64_t counts[REGION_COUNT], int region)
{
    return region != TREECOLOR_REGION_CHILD || counts[region] > 0;
}

static inline void game_counts_add(game_counts *self, const result *row)
{
    self->rows++;
    if (!is_solved(row->status))
        return;
    self->solved++;
    self->blue_wins += blue_wins(&row->game);
    self->answers += row->expected != ANSWER_NONE;
    self->wrong_answers += row->status == TREECOLOR_STATUS_WRONG_ANSWER;
    self->best_in[row->game.best_region] += row->game.n > 1;
}

static inline void add_counts(uint64_t *sums, const uint64_t *counts, size_t length)
{
    for (size_t i = 0; i < length; i++)
        sums[i] += counts[i];
}

static inline void game_counts_merge(game_counts *self, const game_counts *other)
{
    self->rows += other->rows;
    self->solved += other->solved;
    self->blue_wins += other->blue_wins;
    self->answers += other->answers;
    self->wrong_answers += other->wrong_answers;
    add_counts(self->best_in, other->best_in, REGION_COUNT);
}

#endif
