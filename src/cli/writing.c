#include "cli/writing.h"

#include <errno.h>

#include "base/utf8.h"
#include "batch/policy.h"
#include "cli/messages.h"
#include "io/container.h"
#include "io/safe_file.h"
#include "report/run_summary.h"

/* Extensions such as .txt and .out promise nothing. */
static const char *format_promised_by(span extension)
{
    static const char *const promises[][2] = {
        {".csv", "CSV"},
        {".tsv", "TSV"},
        {".json", "JSON"},
        {".jsonl", "JSON"},
        {".ndjson", "JSON"},
        {".html", "HTML"},
        {".htm", "HTML"},
        {".svg", "SVG"},
        {".png", "PNG"},
        {".pdf", "PDF"},
        {".parquet", "Parquet"},
        {".arrow", "Arrow"},
        {".feather", "Arrow"},
        {".xlsx", "a spreadsheet"},
        {".xls", "a spreadsheet"},
        {".ods", "a spreadsheet"},
        {".sqlite", "a database"},
        {".db", "a database"},
        {".duckdb", "a database"},
        {".zip", "zip"},
        {".tar", "tar"},
        {".tgz", "tar"},
        {".7z", "7z"},
        {".rar", "rar"},
        {".lz4", "lz4"},
        {".lzma", "lzma"},
        {".br", "Brotli"},
    };
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        if (span_is(extension, promises[i][0]))
            return promises[i][1];
    return NULL;
}

void warn_of_extension(const char *path, const char *written, const char *cure)
{
    const char *promised =
        path ? format_promised_by(extension_of(without_compression_extension(span_of(path))))
             : NULL;
    const char *real = format_promised_by(span_of(written));
    if (promised && (!real || strcmp(promised, real) != 0))
        say("warning: the name %s promises %s, but %s is written%s%s", path, promised,
            real ? real : "plain text", cure ? "; " : "", cure ? cure : "");
}

static bool seems_meant_as_output(const reading *run, const char *path, const char *written)
{
    struct stat status;
    if (is_standard_stream(path))
        return false;
    if (stat(path, &status) != 0) {
        bool is_missing = errno == ENOENT;
        span name = span_of(basename(path));
        return is_missing && (has_extension(name, written) || span_starts_with(name, "out") ||
                              span_starts_with(name, "result"));
    }
    bool is_results = false;
    /* Opening a named pipe again would wait for a writer. */
    return S_ISREG(status.st_mode) &&
           file_holds_results(&run->settings, path, &is_results, &(failure){0}) && is_results;
}

void suggest_output_option(const reading *run, const arguments *given, const char *written)
{
    if (given->operand_count < 2 || argument(given, "output") ||
        reading_exit_code(run) == EXIT_ALL_OK)
        return;
    const char *last = given->operands[given->operand_count - 1];
    if (seems_meant_as_output(run, last, written))
        say("%s was taken as an input; to write to it, use -o %s", last, last);
}

span describe_inputs(const arguments *given, arena *memory)
{
    enum { INPUTS_NAMED = 3 };
    span text = span_of(given->operand_count == 0 ? "stdin" : "");
    for (size_t i = 0; i < given->operand_count && i < INPUTS_NAMED && text.at; i++) {
        const char *path = given->operands[i];
        text = arena_printf(memory, "%s%s%s", text.at, i > 0 ? ", " : "",
                            is_standard_stream(path) ? "stdin" : path);
    }
    if (given->operand_count > INPUTS_NAMED && text.at)
        text =
            arena_printf(memory, "%s and %zu more", text.at, given->operand_count - INPUTS_NAMED);
    return utf8_repair(text, memory);
}

bool read_case_style(const arguments *given, const char *format_option, case_style *style,
                     failure *why)
{
    static const char *const formats[] = {"json", "text", "csv", "edges", "jsonl"};
    static const char *const orders[] = {"child", "shuffled"};
    int chosen = 0;
    int order = EDGES_BY_CHILD;
    if (!argument_choice(given, format_option, formats, COUNT_OF(formats), &chosen, why) ||
        !argument_choice(given, "edge-order", orders, COUNT_OF(orders), &order, why))
        return false;
    *style =
        (case_style){.format = (input_format)(FORMAT_JSON + chosen % (FORMAT_COUNT - FORMAT_JSON)),
                     .edge_order = (edge_order)order};
    return order == EDGES_BY_CHILD || style->format == FORMAT_EDGES ||
           fail(why, FAILURE_USAGE, "--edge-order needs --%s edges", format_option);
}

bool name_is_among(span name, const span *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        path_match same = match_path(names[i], name);
        if (same.length == name.length && same.closeness > MATCH_LOOSELY)
            return true;
    }
    return false;
}

bool keep_name(reading *run, const char *option, span item, bool (*is_ours)(const reading *, span),
               failure *why)
{
    kept_names *names = &run->kept;
    if (!settings_keep(&run->settings, names, option, item, why))
        return false;
    size_t last = names->count - 1;
    span as = names->as[last];
    return !(is_ours(run, as) || name_is_among(as, names->as, last)) ||
           fail(why, FAILURE_USAGE, "--%s %s would clash with %s; rename it, as in --%s own_%s=%s",
                option, excerpt_of(as).text, is_ours(run, as) ? "a name of ours" : "another name",
                option, excerpt_of(as).text, excerpt_of(names->from[last]).text);
}

bool read_keep_option(reading *run, const arguments *given, bool (*is_ours)(const reading *, span),
                      failure *why)
{
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++) {
        span rest =
            strcmp(use->option->name, "keep") == 0 && *use->value ? span_of(use->value) : (span){0};
        for (span item; take_listed(&rest, &item);)
            if (!keep_name(run, "keep", item, is_ours, why))
                return false;
    }
    return true;
}

void warn_of_unseen_names(const reading *run, const char *option)
{
    const tally *counted = &run->report.tally;
    for (size_t i = 0; i < run->kept.count && counted->rows > 0; i++)
        if (!(counted->kept_names >> i & 1))
            say("warning: no record has the key or column '%s', which --%s names",
                excerpt_of(run->kept.from[i]).text, option);
}

bool summary_file_open(reading *run, const arguments *given, output **out, failure *why)
{
    const char *path = argument(given, "summary");
    run->settings.lists_files = path != NULL;
    warn_of_extension(path, ".json", NULL);
    return !path || (*out = output_open(path, 0, why));
}

bool summary_file_finish(output *out, const reading *run, const named_count *counts, size_t count,
                         failure *why)
{
    if (!out)
        return true;
    buffer text = {0};
    json_writer json = {.to = &text};
    json_open_object(&json, NULL);
    for (size_t i = 0; i < count; i++)
        json_write_count(&json, counts[i].name, counts[i].count);
    run_summary_write(&json, &run->report);
    json_close_object(&json);
    bool is_written = text.failed ? fail_memory(why) : output_write(out, buffer_span(&text), why);
    buffer_free(&text);
    return is_written && output_finish(out, why);
}
