/* The warnings, which every form of the report carries, and the report as tables for a terminal. */
#include "bench/report.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"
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

void report_find_warnings(const bench_report *self, buffer *to)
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
}

/* An older report has only the CRC of whole rows, which also changes with a file's name. */
static const char *difference_from(const scaling *before, const scaling *now)
{
    if (before->text_bytes != now->text_bytes || before->instances != now->instances)
        return " is of another corpus";
    if (before->verdicts_crc < 0 || now->verdicts_crc < 0) {
        if (before->output_crc != now->output_crc)
            return " has other rows, so it may be of another corpus; a report without "
                   "verdicts_crc32 cannot tell that from another file name";
    } else if (before->verdicts_crc != now->verdicts_crc) {
        return " has other verdicts, so it is of another corpus; or else the reading options or "
               "the files' order differ";
    }
    return NULL;
}

void report_list_warnings(const bench_report *self, buffer *to)
{
    buffer_append(to, self->warnings.at, self->warnings.length);
    if (!self->earlier)
        return;
    const scaling *now = &self->forms[CORPUS_AS_GIVEN];
    const scaling *before = &self->earlier->forms[CORPUS_AS_GIVEN];
    const char *difference = difference_from(before, now);
    if (difference)
        buffer_printf(to, ABOUT_EARLIER "%s%c", difference, '\0');
    if (before->text_bytes == now->text_bytes && before->stored_bytes > 0 &&
        (before->stored_bytes != now->stored_bytes || before->files != now->files))
        buffer_printf(to, ABOUT_EARLIER "'s corpus was compressed or divided another way%c", '\0');
}

static void append_lines(const char *lead, span texts, buffer *to)
{
    while (texts.length > 0) {
        buffer_append_text(to, lead);
        utf8_append_printable(to, take_listed_text(&texts));
        buffer_append_text(to, ".\n");
    }
}

void report_append_warnings(const bench_report *self, buffer *to)
{
    buffer warnings = {0};
    report_list_warnings(self, &warnings);
    if (!warnings.failed)
        append_lines("Warning: ", buffer_span(&warnings), to);
    if (self->earlier)
        append_lines("Earlier warning: ", self->earlier->warnings, to);
    to->failed |= warnings.failed;
    buffer_free(&warnings);
}

static void append_words(span texts, buffer *to)
{
    while (texts.length > 0) {
        utf8_append_printable(to, take_listed_text(&texts));
        buffer_append_text(to, texts.length > 0 ? " " : "");
    }
}

static void append_machine(const machine_facts *machine, buffer *to)
{
    buffer_printf(to, "Date:     %s\nSystem:   %s", machine->date, machine->system);
    if (machine->load >= 0)
        buffer_printf(to, "; load %.2f", machine->load);
    buffer_append_text(to, "\nCPU:      ");
    machine_append_cpu(machine, to);
}

static void append_setting(const bench_report *self, buffer *to)
{
    const scaling *runs = &self->forms[CORPUS_AS_GIVEN];
    append_machine(&self->machine, to);
    buffer_printf(to, "\nProgram:  treecolor %s, built by %s\n", self->version,
                  self->machine.compiler);
    buffer_printf(to, "Kernel:   %s\nInflater: %s\nOptions:  %s", self->kernel, self->inflater,
                  self->options.length > 0 ? "" : "none");
    append_words(self->options, to);
    buffer_printf(to, "\nInputs:   %s", self->inputs.length > 0 ? "" : "built in");
    append_words(self->inputs, to);
    buffer_printf(to, "\nCorpus:   %" PRIu64 " file%s, %.1f MB of text, %" PRIu64 " instance%s\n",
                  runs->files, plural(runs->files), (double)runs->text_bytes / 1e6, runs->instances,
                  plural(runs->instances));
    buffer_printf(
        to,
        "Runs:     %u after a warm-up, for each row; each time the output had the CRC-32 %08" PRIx32
        "\n",
        self->repeats, runs->output_crc);
    if (runs->verdicts_crc >= 0)
        buffer_printf(to, "Verdicts: CRC-32 %08" PRIx64 "%s\n", (uint64_t)runs->verdicts_crc,
                      self->earlier && self->earlier->forms->verdicts_crc == runs->verdicts_crc
                          ? ", as in the earlier report"
                          : "");
    const bench_report *earlier = self->earlier;
    if (!earlier)
        return;
    buffer_printf(to, "Earlier:  treecolor %s on ", earlier->version);
    machine_append_cpu(&earlier->machine, to);
    buffer_printf(to, "; kernel %s, inflater %s%s%s", earlier->kernel, earlier->inflater,
                  *earlier->machine.date ? ", on " : "", earlier->machine.date);
    buffer_append_text(to, earlier->options.length > 0 ? "; with " : "");
    append_words(earlier->options, to);
    buffer_append_text(to, "\n");
}

static void append_speeds(const scaling *self, buffer *to)
{
    buffer_append_text(to, "\nthreads  passes  median s   CPU s  spread    MB/s  instances/s  "
                           "speed-up  efficiency  peak memory\n");
    for (size_t i = 0; i < scaling_count_with_file_run(self); i++) {
        const scaling_point *point = &self->points[i];
        scaling_figures figures = scaling_figures_at(self, i);
        buffer_printf(to, "%7u %7u %9.4f %7.4f %6.1f%% %7.0f %12.0f %9.2f %10.0f%% ",
                      point->threads, point->passes, point->median, point->processor_time,
                      100 * figures.spread, figures.megabytes_per_second,
                      figures.instances_per_second, figures.speedup, 100 * figures.efficiency);
        if (point->peak_memory > 0)
            buffer_printf(to, "%8.1f MiB", (double)point->peak_memory / (1 << 20));
        else
            buffer_printf(to, "%12s", "unknown");
        buffer_append_text(to, i == self->count ? "  to a file\n" : "\n");
    }
}

/* Returns its speed, or 0 if there is no such point. */
static double append_compared(const scaling *runs, size_t index, bool is_there, buffer *to)
{
    if (!is_there) {
        buffer_printf(to, " %13s %9s", "-", "-");
        return 0;
    }
    scaling_figures figures = scaling_figures_at(runs, index);
    buffer_printf(to, " %13.0f %9.2f", figures.megabytes_per_second, figures.speedup);
    return figures.megabytes_per_second;
}

static void append_compared_row(const scaling *const both[2], unsigned threads, bool is_to_file,
                                buffer *to)
{
    size_t indexes[2];
    bool is_there[2];
    for (size_t i = 0; i < 2; i++) {
        indexes[i] = is_to_file ? both[i]->count : scaling_find(both[i], threads);
        is_there[i] = is_to_file
                          ? both[i]->has_file_run && both[i]->points[indexes[i]].threads == threads
                          : indexes[i] < both[i]->count;
    }
    if (!is_there[0] && !is_there[1])
        return;
    buffer_printf(to, "%7u", threads);
    double speed = append_compared(both[0], indexes[0], is_there[0], to);
    double earlier_speed = append_compared(both[1], indexes[1], is_there[1], to);
    if (is_there[0] && is_there[1])
        buffer_printf(to, " %14.2f", speed / earlier_speed);
    else
        buffer_printf(to, " %14s", "-");
    buffer_append_text(to, is_to_file ? "  to a file\n" : "\n");
}

static void append_comparison(const scaling *now, const scaling *before, buffer *to)
{
    buffer_append_text(
        to, "\nthreads      now MB/s  speed-up  earlier MB/s  speed-up  now / earlier\n");
    for (int is_to_file = 0; is_to_file <= 1; is_to_file++)
        for (unsigned threads = 1; threads <= TEAM_MOST_THREADS; threads++)
            append_compared_row((const scaling *[]){now, before}, threads, is_to_file, to);
}

static void append_steps(const scaling *self, buffer *to)
{
    buffer_printf(to, "\nMilliseconds in each step, summed over the threads (* is serial):\n%-10s",
                  "threads");
    for (size_t i = 0; i < self->count; i++)
        buffer_printf(to, " %7u", self->points[i].threads);
    buffer_append_text(to, self->has_file_run ? " to file" : "");
    for (int index = 0; index < ACTIVITY_COUNT; index++) {
        activity step = activity_at(&self->points[0].typical, index);
        buffer_printf(to, "\n%-9s%c", step.name, step.is_serial ? '*' : ' ');
        for (size_t i = 0; i < scaling_count_with_file_run(self); i++)
            buffer_printf(to, " %7.1f", 1e3 * activity_at(&self->points[i].typical, index).seconds);
        buffer_printf(to, "  %s", step.meaning);
    }
    buffer_append_text(to, "\n");
}

static void append_serial_share(const scaling *self, size_t index, buffer *to)
{
    scaling_figures widest = scaling_figures_at(self, index);
    bool is_to_file = index == self->count;
    buffer_printf(to, "%s %.1f%% of the work, ",
                  is_to_file ? "To a file:   " : "\nSerial share:", 100 * widest.serial_share);
    int decimals = widest.ceiling < 10 ? 1 : 0;
    if (widest.has_sound_ceiling)
        buffer_printf(to, "which implies a ceiling of about %.*f times one thread%s.\n", decimals,
                      widest.ceiling, self->files > 1 && !is_to_file ? " for each file" : "");
    else
        buffer_append_text(
            to,
            "which is too near the noise, or from too few runs or threads, to imply a ceiling.\n");
}

void report_append_text(const bench_report *self, buffer *to)
{
    append_setting(self, to);
    for (size_t form = 0; form < CORPUS_FORMS && self->forms[form].count > 0; form++) {
        const scaling *runs = &self->forms[form];
        if (self->forms[CORPUS_IN_GZIP].count > 0)
            buffer_printf(to, "\n== %s, %.1f MB ==\n",
                          form == CORPUS_IN_GZIP ? "Ordinary gzip" : "Plain text",
                          (double)runs->stored_bytes / 1e6);
        append_speeds(runs, to);
        if (self->earlier && self->earlier->forms[form].count > 0)
            append_comparison(runs, &self->earlier->forms[form], to);
        else if (self->earlier)
            buffer_append_text(to, "\nThe earlier report has no such runs.\n");
        append_steps(runs, to);
        for (size_t i = runs->count - 1; i < scaling_count_with_file_run(runs); i++)
            append_serial_share(runs, i, to);
        if (form == CORPUS_IN_GZIP &&
            runs->points[runs->count - 1].split.text_bytes < runs->text_bytes / 4 * 3)
            buffer_append_text(to, "More cores would split more of the stream; --gzip-split always "
                                   "shows their ceiling.\n");
    }
    buffer_append_text(to, "\n");
    size_t length = to->length;
    report_append_warnings(self, to);
    to->length -= to->length == length && !to->failed; /* no warning, so no blank line */
}
