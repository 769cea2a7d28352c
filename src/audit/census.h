/* What can be counted about cases in any order. A zeroed census is empty. */
#ifndef AUDIT_CENSUS_H
#define AUDIT_CENSUS_H

#include "audit/mistakes.h"
#include "batch/fields.h"
#include "report/histogram.h"

enum { REGION_COUNT = TREECOLOR_REGION_CHILD + 1 };

typedef struct census {
    uint64_t by_status[STATUS_COUNT]; /* of every row; all else is of the solved ones */
    uint64_t cases;
    uint64_t blue_wins;
    uint64_t close_cases;          /* one node would change the verdict */
    uint64_t won_in[REGION_COUNT]; /* blue's wins, by region */
    uint64_t catching[MISTAKE_COUNT];
    histogram sizes;
    histogram heights;
    histogram margins; /* blue's score less red's */
} census;

void census_add_case(census *self, const outcome *game, const exposure *exposed);
void census_merge(census *self, const census *other);

/* The rows that are not OK. */
uint64_t census_problems(const census *self);

/* Ties, which count as losses for blue. */
static inline uint64_t census_draws(const census *self)
{
    return self->margins.bins[HISTOGRAM_ZERO_BIN];
}

/* Only an edge list can be won in a further child, so reports leave that out unless one was. */
static inline bool census_lists_region(const census *self, int region)
{
    return region != TREECOLOR_REGION_CHILD || self->won_in[region] > 0;
}

#endif
