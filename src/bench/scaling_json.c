/* Scaling as JSON. Its keys are a promise. */
#include "bench/scaling.h"
#include "report/json_writer.h"
#include "treecolor.h"

static void write_serial_share(json_writer *json, const scaling_figures *figures)
{
    json_write_real(json, "serial_share", figures->serial_share);
    json_write_real(json, "ceiling", figures->ceiling);
}

static void write_point(json_writer *json, const scaling *self, size_t index)
{
    const scaling_point *point = &self->points[index];
    scaling_figures figures = scaling_figures_at(self, index);
    json_open_object(json, NULL);
    json_write_count(json, "threads", point->threads);
    json_write_real(json, "median_seconds", point->median);
    json_write_real(json, "fastest_seconds", point->fastest);
    json_write_real(json, "slowest_seconds", point->slowest);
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

void scaling_append_json(const scaling *self, buffer *to)
{
    json_writer json = {.to = to};
    json_open_object(&json, NULL);
    json_write_text(&json, "version", span_of(TREECOLOR_VERSION));
    json_write_text(&json, "cpu", span_of(self->cpu));
    json_write_count(&json, "processors", self->processors);
    json_write_text(&json, "kernel", span_of(self->kernel));
    json_write_text(&json, "inflater", span_of(self->inflater));
    json_write_bool(&json, "built_in_corpus", self->has_own_corpus);
    json_write_count(&json, "files", self->files);
    json_write_count(&json, "text_bytes", self->text_bytes);
    json_write_count(&json, "instances", self->instances);
    json_write_count(&json, "output_crc32", self->output_crc);
    json_write_count(&json, "repeats", self->repeats);
    scaling_figures widest = scaling_figures_at(self, self->count - 1);
    write_serial_share(&json, &widest);

    json_open_array(&json, "runs");
    for (size_t i = 0; i < self->count; i++)
        write_point(&json, self, i);
    json_close_array(&json);
    json_close_object(&json);
}
