/* Writes the report as JSON, and reads it back. Its keys are a promise. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "bench/report.h"
#include "io/source.h"
#include "parse/json/tokenizer.h"
#include "report/json_writer.h"

static void write_serial_share(json_writer *json, const scaling_figures *figures)
{
    json_write_real(json, "serial_share", figures->serial_share);
    json_write_real(json, "ceiling", figures->ceiling);
    json_write_bool(json, "ceiling_is_sound", figures->has_sound_ceiling);
}

static void write_point(json_writer *json, const char *name, const scaling *self, size_t index)
{
    const scaling_point *point = &self->points[index];
    scaling_figures figures = scaling_figures_at(self, index);
    json_open_object(json, name);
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
        write_point(json, NULL, runs, i);
    json_close_array(json);
    if (runs->has_file_run)
        write_point(json, "to_file", runs, runs->count);
    else
        json_write_null(json, "to_file");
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

static void write_verdicts_crc(json_writer *json, const scaling *runs)
{
    if (runs->verdicts_crc < 0)
        json_write_null(json, "verdicts_crc32");
    else
        json_write_integer(json, "verdicts_crc32", runs->verdicts_crc);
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
    json_write_text(json, "version", span_of(earlier->version));
    json_write_text(json, "cpu", span_of(earlier->machine.cpu));
    json_write_text(json, "kernel", span_of(earlier->kernel));
    json_write_text(json, "inflater", span_of(earlier->inflater));
    json_write_text(json, "date",
                    *earlier->machine.date ? span_of(earlier->machine.date) : (span){0});
    write_texts(json, "options", earlier->options);
    write_texts(json, "warnings", earlier->warnings);
    write_verdicts_crc(json, earlier->forms);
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
    json_write_text(&json, "version", span_of(self->version));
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
    write_verdicts_crc(&json, runs);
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

/* An empty value if there is none. */
static const json_node *member_of(const json_node *object, const char *name)
{
    static const json_node none = {{"", 0}, .size = 1};
    FOR_EACH_CHILD (each, object)
        if (is_json_string(each->name) && span_equals(json_inside(each->name), span_of(name)))
            return each;
    return &none;
}

/* -1 unless it is a number from 0 to `most`. */
static double known_number(const json_node *object, const char *name, double most, arena *memory)
{
    const char *text = arena_copy(memory, member_of(object, name)->text).at;
    char *end = NULL;
    double value = text ? strtod(text, &end) : 0;
    return text && end > text && *end == '\0' && value >= 0 && value <= most ? value : -1;
}

/* 0 unless it is a positive number of a sensible size. */
static double number_of(const json_node *object, const char *name, arena *memory)
{
    double value = known_number(object, name, 1e18, memory);
    return value > 1e-12 ? value : 0;
}

static unsigned count_of(const json_node *object, const char *name, arena *memory)
{
    return (unsigned)fmax(0, known_number(object, name, UINT32_MAX, memory));
}

static const char *text_of(const json_node *object, const char *name, arena *memory)
{
    span written = member_of(object, name)->text;
    buffer printable = {0};
    if (is_json_string(written))
        utf8_append_printable(&printable, utf8_repair(json_text(written, memory), memory));
    memory->failed |= printable.failed;
    const char *text = arena_copy(memory, buffer_span(&printable)).at;
    buffer_free(&printable);
    return text ? text : "";
}

/* Each with a NUL after it. Those that start with `unwanted` are left out, unless that is NULL. */
static span texts_of(const json_node *object, const char *name, const char *unwanted, arena *memory)
{
    const json_node *list = member_of(object, name);
    buffer texts = {0};
    FOR_EACH_CHILD (each, list) {
        span text = utf8_repair(json_text(each->text, memory), memory);
        if (!is_json_string(each->text) || !text.at ||
            (unwanted && span_starts_with(text, unwanted)))
            continue;
        utf8_append_printable(&texts, text);
        buffer_append(&texts, "", 1);
    }
    memory->failed |= texts.failed;
    span kept = arena_copy(memory, buffer_span(&texts));
    buffer_free(&texts);
    return kept;
}

/* Only the threads and the median are needed. */
static bool read_point(const json_node *run, unsigned repeats, arena *memory, scaling_point *read)
{
    double median = number_of(run, "median_seconds", memory);
    double fastest = number_of(run, "fastest_seconds", memory);
    *read = (scaling_point){.threads = count_of(run, "threads", memory),
                            .runs = repeats,
                            .passes = count_of(run, "passes", memory),
                            .typical.threads = count_of(run, "threads_used", memory),
                            .median = median,
                            .fastest = fastest > 0 ? fastest : median,
                            .slowest = fmax(median, number_of(run, "slowest_seconds", memory)),
                            .processor_time = number_of(run, "cpu_seconds", memory),
                            /* The range is not saved, but only what was concluded from it. */
                            .serial_range =
                                span_is(member_of(run, "ceiling_is_sound")->text, "true") ? 0 : 1,
                            .peak_memory = (uint64_t)number_of(run, "peak_memory_bytes", memory),
                            .split = {(uint64_t)number_of(run, "split_bytes", memory),
                                      count_of(run, "most_chunks_in_flight", memory)}};
    const json_node *steps = member_of(run, "step_seconds");
    for (int step = 0; step < ACTIVITY_COUNT; step++)
        activity_set(&read->typical, step,
                     number_of(steps, activity_at(&read->typical, step).name, memory));
    return read->threads >= 1 && read->threads <= TEAM_MOST_THREADS && median > 0;
}

/* `form` is the report itself, or its member for the corpus in gzip. */
static bool read_runs(const json_node *report, const json_node *form, arena *memory, scaling *read)
{
    *read = (scaling){.files = (uint64_t)number_of(report, "files", memory),
                      .instances = (uint64_t)number_of(report, "instances", memory),
                      .text_bytes = (uint64_t)number_of(report, "text_bytes", memory),
                      .stored_bytes = (uint64_t)number_of(form, "stored_bytes", memory),
                      .output_crc = count_of(report, "output_crc32", memory),
                      .verdicts_crc =
                          (int64_t)known_number(report, "verdicts_crc32", UINT32_MAX, memory)};
    unsigned repeats = count_of(report, "repeats", memory);
    const json_node *runs = member_of(form, "runs");
    unsigned most = 0;
    FOR_EACH_CHILD (run, runs) {
        scaling_point *point = &read->points[read->count];
        if (read->count++ == MOST_SCALING_POINTS || !read_point(run, repeats, memory, point) ||
            point->threads <= most)
            return false;
        most = point->threads;
    }
    scaling_point *to_file = &read->points[read->count];
    read->has_file_run = read_point(member_of(form, "to_file"), repeats, memory, to_file) &&
                         to_file->threads == most;
    return read->text_bytes > 0 && read->count > 0 && read->points[0].threads == 1;
}

static bool read_document(const json_node *report, arena *memory, bench_report *read)
{
    *read = (bench_report){
        .version = text_of(report, "version", memory),
        .machine = {.date = text_of(report, "date", memory),
                    .system = text_of(report, "system", memory),
                    .compiler = text_of(report, "compiler", memory),
                    .cpu = text_of(report, "cpu", memory),
                    .cpu_family = (int)known_number(report, "cpu_family", INT_MAX, memory),
                    .cpu_model = (int)known_number(report, "cpu_model", INT_MAX, memory),
                    .processors = count_of(report, "processors", memory),
                    .load = known_number(report, "load_average", INT_MAX, memory)},
        .kernel = text_of(report, "kernel", memory),
        .inflater = text_of(report, "inflater", memory),
        .inputs = texts_of(report, "inputs", NULL, memory),
        .options = texts_of(report, "options", NULL, memory),
        .warnings = texts_of(report, "warnings", ABOUT_EARLIER, memory),
        .repeats = count_of(report, "repeats", memory)};
    const json_node *gzip = member_of(report, "gzip");
    return read_runs(report, report, memory, &read->forms[CORPUS_AS_GIVEN]) &&
           (gzip->kind != JSON_OBJECT ||
            read_runs(report, gzip, memory, &read->forms[CORPUS_IN_GZIP]));
}

/* A corpus that was named by mistake is not read to its end. */
enum { LONGEST_REPORT = 16 << 20, READ_SIZE = 64 << 10 };

static bool read_text(const char *path, const settings *options, buffer *to, failure *why)
{
    source input = {.gzip = {.inflater = options->inflater, .read_size = READ_SIZE}};
    source_open(&input, &(listed_file){.path = path});
    bool has_text = source_next(&input) == SOURCE_TEXT;
    size_t got = has_text;
    for (char *room;
         got > 0 && to->length < LONGEST_REPORT && (room = buffer_reserve(to, READ_SIZE));)
        to->length += got = stream_read(input.top, room, READ_SIZE);
    const failure *ending = has_text ? &input.top->failure : &input.failure;
    bool is_read = to->failed || ending->kind == FAILURE_MEMORY
                       ? fail_memory(why)
                       : ending->kind == FAILURE_NONE ||
                             fail(why, FAILURE_USAGE, "%s: %s", path, ending->message);
    source_free(&input);
    return is_read;
}

bool report_read(const char *path, const settings *options, arena *memory, bench_report *read,
                 failure *why)
{
    buffer file = {0};
    const json_node *report = read_text(path, options, &file, why) && file.length > 0
                                  ? json_parse(buffer_span(&file), memory)
                                  : NULL;
    bool is_read = report && read_document(report, memory, read);
    buffer_free(&file);
    if (memory->failed)
        return fail_memory(why);
    return is_read ||
           fail(why, FAILURE_USAGE, "%s is no report of treecolor bench --save or --json", path);
}
