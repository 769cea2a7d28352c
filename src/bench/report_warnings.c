#include <inttypes.h>
#include <math.h>

#include "bench/report.h"
#include "report/prose.h"

static void warn_of_runs(const scaling *runs, const char *where, buffer *to)
{
    static const double large_spread = 0.1;
    size_t widest = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (scaling_figures_at(runs, i).spread > scaling_figures_at(runs, widest).spread)
            widest = i;
    double spread = scaling_figures_at(runs, widest).spread;
    unsigned threads = runs->points[widest].threads;
    if (spread > large_spread)
        buffer_printf(to,
                      "%sthe spread on %u thread%s is %.0f%%, so smaller differences mean nothing; "
                      "quiet the machine, or raise --repeats%c",
                      where, threads, plural(threads), 100 * spread, '\0');
    size_t shortest = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (runs->points[i].median < runs->points[shortest].median)
            shortest = i;
    if (scaling_figures_at(runs, shortest).is_too_short)
        buffer_printf(to,
                      "%sone pass takes only %.2g ms, which is too short to show more than "
                      "starting and stopping; give a larger input or --size%c",
                      where, 1e3 * runs->points[shortest].median, '\0');
}

void report_list_warnings(const bench_report *self, buffer *to)
{
    const scaling *runs = &self->forms[CORPUS_AS_GIVEN];
    const scaling_point *last = &runs->points[runs->count - 1];
    warn_of_runs(runs, "", to);
    if (self->forms[CORPUS_IN_GZIP].count > 0)
        warn_of_runs(&self->forms[CORPUS_IN_GZIP], "in gzip, ", to);
    if (last->typical.threads < last->threads)
        buffer_printf(
            to, "only %u of the %u threads worked, since no more do than there are processors%c",
            last->typical.threads, last->threads, '\0');
    if (last->typical.threads > self->machine.processors)
        buffer_printf(to, "%u threads shared %u processor%s%c", last->typical.threads,
                      self->machine.processors, plural(self->machine.processors), '\0');
    if (self->repeats < FEWEST_SOUND_RUNS)
        buffer_printf(to, "so few runs say little of the spread; raise --repeats%c", '\0');
    if (runs->problems > 0)
        buffer_printf(to, "%" PRIu64 " of the rows are not ok, and such rows take longer%c",
                      runs->problems, '\0');
    if (self->machine.load > fmax(0.5, self->machine.processors / 4.0))
        buffer_printf(
            to, "the load average was %.1f before the runs, so other work may have slowed them%c",
            self->machine.load, '\0');
    const scaling *before = self->earlier ? &self->earlier->forms[CORPUS_AS_GIVEN] : runs;
    if (before->text_bytes != runs->text_bytes || before->instances != runs->instances)
        buffer_printf(to, "the earlier report is of another corpus%c", '\0');
    else if (before->stored_bytes != runs->stored_bytes || before->files != runs->files)
        buffer_printf(to, "the earlier report's corpus was compressed or divided another way%c",
                      '\0');
}
