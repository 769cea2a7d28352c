#include "report/histogram.h"

#include <math.h>

void histogram_merge(histogram *self, const histogram *other)
{
    if (other->count == 0)
        return;
    if (self->count == 0 || other->least < self->least)
        self->least = other->least;
    if (self->count == 0 || other->most > self->most)
        self->most = other->most;
    self->count += other->count;
    self->sum += other->sum;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        self->bins[bin] += other->bins[bin];
}

double histogram_mean(const histogram *self)
{
    return self->count > 0 ? (double)self->sum / (double)self->count : (double)NAN;
}

static histogram_bin describe_bin(const histogram *self, unsigned bin)
{
    unsigned bits = bin < HISTOGRAM_ZERO_BIN ? HISTOGRAM_ZERO_BIN - bin : bin - HISTOGRAM_ZERO_BIN;
    int64_t far = (int64_t)bits_below(bits);
    int64_t near = (far + 1) / 2;
    if (bin < HISTOGRAM_ZERO_BIN)
        return (histogram_bin){-far, -near, self->bins[bin]};
    return (histogram_bin){near, far, self->bins[bin]};
}

size_t histogram_list(const histogram *self, histogram_bin bins[HISTOGRAM_BINS])
{
    size_t count = 0;
    if (self->count > 0)
        for (unsigned bin = histogram_bin_of(self->least); bin <= histogram_bin_of(self->most);
             bin++)
            bins[count++] = describe_bin(self, bin);
    return count;
}
