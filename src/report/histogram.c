#include "report/histogram.h"

#include <math.h>

void value_range_merge(value_range *self, const value_range *other)
{
    if (other->count == 0)
        return;
    if (self->count == 0 || other->least < self->least)
        self->least = other->least;
    if (self->count == 0 || other->most > self->most)
        self->most = other->most;
    self->count += other->count;
    self->sum += other->sum;
}

void histogram_merge(histogram *self, const histogram *other)
{
    value_range_merge(&self->range, &other->range);
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        self->bins[bin] += other->bins[bin];
}

double value_range_mean(const value_range *self)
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
    if (self->range.count > 0)
        for (unsigned bin = histogram_bin_of(self->range.least);
             bin <= histogram_bin_of(self->range.most); bin++)
            bins[count++] = describe_bin(self, bin);
    return count;
}

void json_write_histogram(json_writer *json, const char *name, const histogram *values)
{
    if (values->range.count == 0) {
        json_write_null(json, name);
        return;
    }
    json_open_object(json, name);
    json_write_integer(json, "min", values->range.least);
    json_write_integer(json, "max", values->range.most);
    json_write_real(json, "mean", value_range_mean(&values->range));
    json_open_array(json, "bins");
    histogram_bin bins[HISTOGRAM_BINS];
    for (size_t i = 0, count = histogram_list(values, bins); i < count; i++) {
        json_open_object(json, NULL);
        json_write_integer(json, "min", bins[i].least);
        json_write_integer(json, "max", bins[i].most);
        json_write_count(json, "cases", bins[i].count);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}
