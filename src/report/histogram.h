/* Counts integers in bins that double in width: ..., -3 to -2, -1, 0, 1, 2 to 3, 4 to 7, ...
 *
 * The bins are fixed, so histograms of the parts of a corpus add up to that of the whole, in any
 * order. A zeroed histogram is empty. */
#ifndef REPORT_HISTOGRAM_H
#define REPORT_HISTOGRAM_H

#include "base/bits.h"
#include "report/json_writer.h"

/* Values must lie strictly between -2^32 and 2^32. */
enum { HISTOGRAM_ZERO_BIN = 32, HISTOGRAM_BINS = 2 * HISTOGRAM_ZERO_BIN + 1 };

/* Of values that are only counted, and not binned. A zeroed one is empty. */
typedef struct value_range {
    uint64_t count;
    int64_t least;
    int64_t most;
    int64_t sum;
} value_range;

static inline void value_range_add(value_range *self, int64_t value)
{
    self->least = self->count == 0 || value < self->least ? value : self->least;
    self->most = self->count == 0 || value > self->most ? value : self->most;
    self->count++;
    self->sum += value;
}

void value_range_merge(value_range *self, const value_range *other);

/* No number if it is empty. */
double value_range_mean(const value_range *self);

typedef struct histogram {
    value_range range;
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
    value_range_add(&self->range, value);
    self->bins[histogram_bin_of(value)]++;
}

void histogram_merge(histogram *self, const histogram *other);

/* Lists the bins from the least value to the most, and returns how many they are. */
size_t histogram_list(const histogram *self, histogram_bin bins[HISTOGRAM_BINS]);

/* null if it is empty. */
void json_write_histogram(json_writer *json, const char *name, const histogram *values);

#endif
