/* Counts integers in bins that double in width: ..., -3 to -2, -1, 0, 1, 2 to 3, 4 to 7, ...
 *
 * The bins are fixed, so histograms of the parts of a corpus add up to that of the whole, in any
 * order. A zeroed histogram is empty. */
#ifndef REPORT_HISTOGRAM_H
#define REPORT_HISTOGRAM_H

#include "base/bits.h"

/* Values must lie strictly between -2^32 and 2^32. */
enum { HISTOGRAM_ZERO_BIN = 32, HISTOGRAM_BINS = 2 * HISTOGRAM_ZERO_BIN + 1 };

typedef struct histogram {
    uint64_t count;
    int64_t least;
    int64_t most;
    int64_t sum;
    uint64_t bins[HISTOGRAM_BINS];
} histogram;

typedef struct histogram_bin {
    int64_t least;
    int64_t most;
    uint64_t count;
} histogram_bin;

static inline unsigned histogram_bin_of(int64_t value)
{
    unsigned bits = highest_bit(2 * (uint64_t)(value < 0 ? -value : value) + 1);
    return value < 0 ? HISTOGRAM_ZERO_BIN - bits : HISTOGRAM_ZERO_BIN + bits;
}

static inline void histogram_add(histogram *self, int64_t value)
{
    if (self->count == 0 || value < self->least)
        self->least = value;
    if (self->count == 0 || value > self->most)
        self->most = value;
    self->count++;
    self->sum += value;
    self->bins[histogram_bin_of(value)]++;
}

void histogram_merge(histogram *self, const histogram *other);

/* No number if the histogram is empty. */
double histogram_mean(const histogram *self);

/* Lists the bins from the least value to the most, and returns how many they are. */
size_t histogram_list(const histogram *self, histogram_bin bins[HISTOGRAM_BINS]);

#endif
