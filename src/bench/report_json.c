/* The report as JSON. Its keys are a promise. */
#include "bench/report.h"
#include "report/json_writer.h"
#include "treecolor.h"

static void write_serial_share(json_writer *json, const scaling_figures *figures)
{
    json_write_real(json, "serial_share", figures->serial_share);
    json_write_real(json, "ceiling", figures->ceiling);
    json_write_bool(json, "ceiling_is_sound", figures->has_sound_ceiling);
}

static void write_point(json_writer *json, const scaling *self, size_t index)
{
    const scaling_point *point = &self->points[index];
    scaling_figures figures = scaling_figures_at(self, index);
    json_open_object(json, NULL);
    json_write_count(json, "threads", point->threads);
    json_write_count(json, "threads_used", point->typical.threads);
    json_write_count(json, "passes", point->passes);
    json_write_real(json, "median_seconds", point->median);
    json_write_real(json, "fastest_seconds", point->fastest);
    json_write_real(json, "slowest_seconds", point->slowest);
    json_write_real(json, "cpu_seconds", point->processor_time);
    json_write_real(json, "spread", figures.spread);
    json_write_real(json, "mb_per_second", figures.megabytes_per_second);
    json_write_real(json, "instances_per_second", figures.instances_per_second);
    json_write_real(json, "speedup", figures.speedup);
    json_write_real(json, "efficiency", figures.efficiency);
    if (point->peak_memory > 0)
        json_write_count(json, "peak_memory_bytes", point->peak_memory);
    else
        json_write_null(json, "peak_memory_bytes");
    write_serial_share(json, &figures);
    json_write_count(json, "split_bytes", point->split.text_bytes);
    json_write_count(json, "most_chunks_in_flight", point->split.most_in_flight);

    json_open_object(json, "step_seconds");
    for (int step = 0; step < ACTIVITY_COUNT; step++) {
        activity each = activity_at(&point->typical, step);
        json_write_real(json, each.name, each.seconds);
    }
    json_close_object(json);
    json_close_object(json);
}

static void write_runs(json_writer *json, const scaling *runs)
{
    scaling_figures widest = scaling_figures_at(runs, runs->count - 1);
    json_write_count(json, "stored_bytes", runs->stored_bytes);
    write_serial_share(json, &widest);
    json_open_array(json, "runs");
    for (size_t i = 0; i < runs->count; i++)
        write_point(json, runs, i);
    json_close_array(json);
}

static void write_texts(json_writer *json, const char *name, span texts)
{
    json_open_array(json, name);
    while (texts.length > 0)
        json_write_text(json, NULL, take_listed_text(&texts));
    json_close_array(json);
}

static void write_if_known(json_writer *json, const char *name, double value)
{
    if (value < 0)
        json_write_null(json, name);
    else
        json_write_real(json, name, value);
}

static void write_machine(json_writer *json, const machine_facts *machine)
{
    json_write_text(json, "date", span_of(machine->date));
    json_write_text(json, "system", span_of(machine->system));
    json_write_text(json, "compiler", span_of(machine->compiler));
    json_write_text(json, "cpu", span_of(machine->cpu));
    write_if_known(json, "cpu_family", machine->cpu_family);
    write_if_known(json, "cpu_model", machine->cpu_model);
    json_write_count(json, "processors", machine->processors);
    write_if_known(json, "load_average", machine->load);
}

static void write_earlier_runs(json_writer *json, const char *name, const scaling *before,
                               const scaling *now)
{
    json_open_array(json, name);
    for (size_t i = 0; i < before->count; i++) {
        scaling_figures figures = scaling_figures_at(before, i);
        size_t same = scaling_find(now, before->points[i].threads);
        json_open_object(json, NULL);
        json_write_count(json, "threads", before->points[i].threads);
        json_write_real(json, "mb_per_second", figures.megabytes_per_second);
        json_write_real(json, "speedup", figures.speedup);
        write_if_known(json, "ratio",
                       same < now->count ? scaling_figures_at(now, same).megabytes_per_second /
                                               figures.megabytes_per_second
                                         : -1);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_earlier(json_writer *json, const bench_report *self)
{
    const bench_report *earlier = self->earlier;
    json_open_object(json, "earlier");
    json_write_text(json, "cpu", span_of(earlier->machine.cpu));
    json_write_text(json, "kernel", span_of(earlier->kernel));
    json_write_text(json, "inflater", span_of(earlier->inflater));
    json_write_text(json, "date",
                    *earlier->machine.date ? span_of(earlier->machine.date) : (span){0});
    write_texts(json, "options", earlier->options);
    write_earlier_runs(json, "runs", &earlier->forms[CORPUS_AS_GIVEN],
                       &self->forms[CORPUS_AS_GIVEN]);
    write_earlier_runs(json, "gzip_runs", &earlier->forms[CORPUS_IN_GZIP],
                       &self->forms[CORPUS_IN_GZIP]);
    json_close_object(json);
}

void report_append_json(const bench_report *self, buffer *to)
{
    const scaling *runs = &self->forms[CORPUS_AS_GIVEN];
    buffer warnings = {0};
    report_list_warnings(self, &warnings);
    json_writer json = {.to = to};
    json_open_object(&json, NULL);
    json_write_text(&json, "version", span_of(TREECOLOR_VERSION));
    write_machine(&json, &self->machine);
    json_write_text(&json, "kernel", span_of(self->kernel));
    json_write_text(&json, "inflater", span_of(self->inflater));
    write_texts(&json, "inputs", self->inputs);
    write_texts(&json, "options", self->options);
    write_texts(&json, "warnings", warnings.failed ? span_of("") : buffer_span(&warnings));
    json_write_bool(&json, "built_in_corpus", self->inputs.length == 0);
    json_write_count(&json, "files", runs->files);
    json_write_count(&json, "text_bytes", runs->text_bytes);
    json_write_count(&json, "instances", runs->instances);
    json_write_count(&json, "output_crc32", runs->output_crc);
    json_write_count(&json, "repeats", self->repeats);
    write_runs(&json, runs);
    if (self->forms[CORPUS_IN_GZIP].count > 0) {
        json_open_object(&json, "gzip");
        write_runs(&json, &self->forms[CORPUS_IN_GZIP]);
        json_close_object(&json);
    }
    if (self->earlier)
        write_earlier(&json, self);
    json_close_object(&json);
    to->failed |= warnings.failed;
    buffer_free(&warnings);
}
