/* Scaling as tables for a terminal. */
#include <inttypes.h>

#include "bench/scaling.h"
#include "report/prose.h"

static void append_setting(const scaling *self, buffer *to)
{
    buffer_printf(to, "CPU:      %s, %u usable\n", self->cpu, self->processors);
    buffer_printf(to, "Kernel:   %s\nInflater: %s\nCorpus:   ", self->kernel, self->inflater);
    if (self->has_own_corpus)
        buffer_append_text(to, "built in");
    else
        buffer_printf(to, "%" PRIu64 " file%s", self->files, plural(self->files));
    buffer_printf(to, ", %.1f MB of text, %" PRIu64 " instance%s\n", (double)self->text_bytes / 1e6,
                  self->instances, plural(self->instances));
    buffer_printf(to,
                  "Runs:     %u after a warm-up, for each row; the output was the same each time\n",
                  self->repeats);
}

static void append_speeds(const scaling *self, buffer *to)
{
    buffer_append_text(to, "\nthreads  median s  spread    MB/s  instances/s  speed-up  efficiency"
                           "  peak memory\n");
    for (size_t i = 0; i < self->count; i++) {
        const scaling_point *point = &self->points[i];
        scaling_figures figures = scaling_figures_at(self, i);
        buffer_printf(to, "%7u %9.4f %6.1f%% %7.0f %12.0f %9.2f %10.0f%% ", point->threads,
                      point->median, 100 * figures.spread, figures.megabytes_per_second,
                      figures.instances_per_second, figures.speedup, 100 * figures.efficiency);
        if (point->peak_memory > 0)
            buffer_printf(to, "%8.1f MiB\n", (double)point->peak_memory / (1 << 20));
        else
            buffer_printf(to, "%12s\n", "unknown");
    }
}

static void append_steps(const scaling *self, buffer *to)
{
    buffer_printf(to, "\nMilliseconds in each step, summed over the threads (* is serial):\n%-10s",
                  "threads");
    for (size_t i = 0; i < self->count; i++)
        buffer_printf(to, " %7u", self->points[i].threads);
    for (int index = 0; index < ACTIVITY_COUNT; index++) {
        activity step = activity_at(&self->points[0].typical, index);
        buffer_printf(to, "\n%-9s%c", step.name, step.is_serial ? '*' : ' ');
        for (size_t i = 0; i < self->count; i++)
            buffer_printf(to, " %7.1f", 1e3 * activity_at(&self->points[i].typical, index).seconds);
        buffer_printf(to, "  %s", step.meaning);
    }
    buffer_append_text(to, "\n");
}

void scaling_append_text(const scaling *self, buffer *to)
{
    append_setting(self, to);
    append_speeds(self, to);
    append_steps(self, to);
    scaling_figures widest = scaling_figures_at(self, self->count - 1);
    buffer_printf(to,
                  "\nSerial share: %.2f%% of the work, which implies a ceiling of %.1f times one "
                  "thread%s.\n",
                  100 * widest.serial_share, widest.ceiling,
                  self->files > 1 ? " for each file" : "");
}
