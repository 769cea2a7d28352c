#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "bench/report.h"
#include "io/safe_file.h"
#include "io/whole_file.h"
#include "parse/json/elements.h"

/* As it is written, or no text. */
static span member_of(span object, const char *name)
{
    span rest = is_json_collection(object) ? inside_of(object) : span_of("");
    for (element each; take_element(&rest, &each);)
        if (is_json_string(each.name) && span_equals(inside_of(each.name), span_of(name)))
            return each.text;
    return (span){0};
}

/* 0 unless it is a positive number of a sensible size. */
static double number_of(span object, const char *name, arena *memory)
{
    span written = member_of(object, name);
    const char *text = written.at ? arena_copy(memory, written).at : NULL;
    char *end = NULL;
    double value = text ? strtod(text, &end) : 0;
    return text && *end == '\0' && value > 1e-12 && value < 1e18 ? value : 0;
}

static const char *text_of(span object, const char *name, arena *memory)
{
    span written = member_of(object, name);
    buffer printable = {0};
    if (is_json_string(written))
        utf8_append_printable(&printable, element_text(written, memory));
    memory->failed |= printable.failed;
    const char *text = arena_copy(memory, buffer_span(&printable)).at;
    buffer_free(&printable);
    return text ? text : "";
}

/* Each with a NUL after it. */
static span texts_of(span object, const char *name, arena *memory)
{
    span list = member_of(object, name);
    span rest = is_json_collection(list) ? inside_of(list) : span_of("");
    buffer texts = {0};
    for (element each; take_element(&rest, &each);) {
        if (is_json_string(each.text))
            utf8_append_printable(&texts, element_text(each.text, memory));
        buffer_append(&texts, "", 1);
    }
    memory->failed |= texts.failed;
    span kept = arena_copy(memory, buffer_span(&texts));
    buffer_free(&texts);
    return kept;
}

static bool read_runs(span object, arena *memory, scaling *read)
{
    span runs = member_of(object, "runs");
    span rest = is_json_collection(runs) ? inside_of(runs) : span_of("");
    read->stored_bytes = (uint64_t)number_of(object, "stored_bytes", memory);
    double fewer = 0;
    for (element run; take_element(&rest, &run); read->count++) {
        double threads = number_of(run.text, "threads", memory);
        double median = number_of(run.text, "median_seconds", memory);
        if (read->count == MOST_SCALING_POINTS || threads < fewer + 1 ||
            threads > TEAM_MOST_THREADS || median == 0)
            return false;
        read->points[read->count] = (scaling_point){.threads = (unsigned)threads, .median = median};
        fewer = threads;
    }
    return read->count > 0 && read->points[0].threads == 1;
}

static bool read_document(span text, arena *memory, bench_report *read)
{
    *read = (bench_report){.kernel = text_of(text, "kernel", memory),
                           .inflater = text_of(text, "inflater", memory),
                           .options = texts_of(text, "options", memory)};
    read->machine.cpu = text_of(text, "cpu", memory);
    read->machine.cpu_family = (int)fmin(number_of(text, "cpu_family", memory), INT_MAX);
    read->machine.cpu_model = (int)fmin(number_of(text, "cpu_model", memory), INT_MAX);
    read->machine.processors = (unsigned)fmin(number_of(text, "processors", memory), INT_MAX);
    read->machine.date = text_of(text, "date", memory);
    for (scaling *form = read->forms; form < read->forms + CORPUS_FORMS; form++) {
        form->text_bytes = (uint64_t)number_of(text, "text_bytes", memory);
        form->files = (uint64_t)number_of(text, "files", memory);
        form->instances = (uint64_t)number_of(text, "instances", memory);
    }
    span gzip = member_of(text, "gzip");
    return span_starts_with(text, "{") && span_end(text)[-1] == '}' &&
           read->forms->text_bytes > 0 && read_runs(text, memory, &read->forms[CORPUS_AS_GIVEN]) &&
           (!is_json_collection(gzip) || read_runs(gzip, memory, &read->forms[CORPUS_IN_GZIP]));
}

bool report_read(const char *path, arena *memory, bench_report *read, failure *why)
{
    buffer file = {0};
    bool is_there = whole_file_read(is_standard_stream(path) ? "/dev/stdin" : path, &file, why);
    bool is_read = is_there && read_document(span_trim(buffer_span(&file)), memory, read);
    buffer_free(&file);
    if (memory->failed)
        return fail_memory(why);
    return is_read || fail(why, FAILURE_USAGE, "%s is no report of treecolor bench --json", path);
}
