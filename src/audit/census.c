#include "audit/census.h"

void census_add_case(census *self, const outcome *game, const exposure *exposed)
{
    bool wins = blue_wins(game);
    self->cases++;
    self->blue_wins += wins;
    self->won_in[game->best_region] += wins;
    self->close_cases += game->blue_score == game->n / 2 || game->blue_score == game->n / 2 + 1;
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        self->catching[which] += mistake_set_has(exposed->caught, which);
    histogram_add(&self->sizes, game->n);
    histogram_add(&self->heights, exposed->height);
    histogram_add(&self->margins, 2 * (int64_t)game->blue_score - game->n);
}

static void add_each(uint64_t *sums, const uint64_t *counts, size_t length)
{
    for (size_t i = 0; i < length; i++)
        sums[i] += counts[i];
}

void census_merge(census *self, const census *other)
{
    self->cases += other->cases;
    self->blue_wins += other->blue_wins;
    self->close_cases += other->close_cases;
    add_each(self->by_status, other->by_status, STATUS_COUNT);
    add_each(self->won_in, other->won_in, REGION_COUNT);
    add_each(self->catching, other->catching, MISTAKE_COUNT);
    histogram_merge(&self->sizes, &other->sizes);
    histogram_merge(&self->heights, &other->heights);
    histogram_merge(&self->margins, &other->margins);
}

uint64_t census_problems(const census *self)
{
    uint64_t problems = 0;
    for (int status = TREECOLOR_STATUS_OK + 1; status < STATUS_COUNT; status++)
        problems += self->by_status[status];
    return problems;
}
