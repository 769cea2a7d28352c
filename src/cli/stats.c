/* treecolor stats */
#include <unistd.h>

#include "base/utf8.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/terminal.h"
#include "cli/writing.h"
#include "stats/reports.h"

static bool is_our_name(const reading *run, span name)
{
    (void)run;
    return stats_has_name(name) || span_find(name, field_names, FIELD_COUNT) >= 0 ||
           span_is(name, "size");
}

/* Names get a NUL, for JSON. */
static bool add_key(reading *run, span item, grouping *by, arena *names, failure *why)
{
    int column = span_find(item, field_names, FIELD_COUNT);
    group_key made = {span_of("size"), FROM_SIZE, 0};
    if (column >= 0) {
        bool is_count_too = column == TREECOLOR_FIELD_BLUE_WINS;
        made = (group_key){span_of(is_count_too ? "by_blue_wins" : field_names[column]),
                           FROM_COLUMN, (unsigned)column};
        columns_add(&run->settings.columns, (treecolor_field)column);
    } else if (!span_is(item, "size")) {
        if (!keep_name(run, "by", item, is_our_name, why))
            return false;
        unsigned index = (unsigned)run->kept.count - 1;
        made = (group_key){arena_copy(names, run->kept.as[index]), FROM_KEPT, index};
    }
    for (size_t i = 0; i < by->key_count; i++)
        if (span_equals(by->keys[i].name, made.name))
            return fail(why, FAILURE_USAGE, "--by names '%s' twice", excerpt_of(item).text);
    if (by->key_count == MOST_KEYS)
        return fail(why, FAILURE_USAGE, "--by takes at most %d names", MOST_KEYS);
    by->keys[by->key_count++] = made;
    return !names->failed || fail_memory(why);
}

static bool read_keys(reading *run, const arguments *given, grouping *by, arena *names,
                      failure *why)
{
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++) {
        span rest = strcmp(use->option->name, "by") == 0 ? span_of(use->value) : (span){0};
        for (span item; take_listed(&rest, &item);)
            if (!add_key(run, item, by, names, why))
                return false;
    }
    return true;
}

static bool write_report(const stats *found, const arguments *given, output *out, failure *why)
{
    if (argument(given, "json"))
        return stats_write_json(found, out, why);
    if (output_is_terminal(out))
        return stats_write_table(found, terminal_screen(STDOUT_FILENO).columns, out, why);
    return stats_write_csv(found, (csv_escaping){.is_verbatim = argument(given, "verbatim")}, out,
                           why);
}

static bool write_page(const stats *found, const arguments *given, output *out, failure *why)
{
    arena memory = {0};
    buffer page = {0};
    stats_append_html(found, describe_inputs(given, &memory), &page);
    bool is_written = page.failed || memory.failed
                          ? fail_memory(why)
                          : output_write(out, buffer_span(&page), why) && output_finish(out, why);
    buffer_free(&page);
    arena_free(&memory);
    return is_written;
}

/* The outputs are opened first, so that a wrong name does not cost the run. */
static exit_code count_and_write(reading *run, const grouping *by, const arguments *given,
                                 failure *why)
{
    const char *path = argument(given, "output");
    const char *page_path = argument(given, "html");
    const char *extension = argument(given, "json") ? ".json" : ".csv";
    warn_of_extension(path, extension, argument(given, "json") ? NULL : "--json chooses JSON");
    warn_of_extension(page_path, ".html", NULL);
    stats found;
    consumer sink;
    output *out = NULL;
    output *page = NULL;
    bool is_whole = stats_start(&found, by, run->settings.threads, &sink, why) &&
                    (out = output_open(path, 0, why)) &&
                    (!page_path || (page = output_open(page_path, 0, why))) &&
                    reading_run(run, &sink, why) && stats_finish(&found, why) &&
                    (!page || write_page(&found, given, page, why)) &&
                    write_report(&found, given, out, why) && output_finish(out, why);
    output_ending ending =
        is_whole ? reading_ending(run, given, output_is_partial(out)) : OUTPUT_ABANDONED;
    is_whole &= output_close(out, ending, why);
    is_whole &= output_close(page, is_whole ? ending : OUTPUT_ABANDONED, why);
    stats_free(&found);
    if (!is_whole)
        return EXIT_RUN_FAILED;
    warn_of_unseen_names(run, "by");
    reading_summarise(run);
    suggest_output_option(run, given, extension);
    return reading_exit_code(run);
}

static int run_stats(const arguments *given, failure *why)
{
    reading run;
    grouping by = {.has_histograms = argument(given, "json") || argument(given, "html")};
    arena names = {0};
    exit_code code = EXIT_RUN_FAILED;
    if (reading_start(&run, given, why) && read_keys(&run, given, &by, &names, why) &&
        reading_protect_from_all(&run, given, (const char *[]){"html", NULL}, why))
        code = count_and_write(&run, &by, given, why);
    arena_free(&names);
    reading_free(&run);
    return (int)code;
}

const command stats_command = {
    .name = "stats",
    .operands = "[INPUT...]",
    .summary = "Write the region statistics of a whole corpus, or of each group in it.",
    .details = "Writes CSV, or on a terminal an aligned table: the counts of rows, wins, answers\n"
               "and best regions, and the least, mean and greatest size of the tree and of each\n"
               "region. The key size is n rounded down to a power of two.\n"
               "\n"
               "Exit code: 0 every row is ok, 1 some row is not, 2 the run failed,\n"
               "3 some input was unreadable.",
    .options =
        (const option_spec[]){
            OUTPUT_OPTION,
            {"by", 0, "NAME,...",
             "a row for each value of these: columns of solve, size,\nor your own fields; NEW=NAME "
             "renames one of those"},
            {"json", 0, NULL, "write JSON, with histograms"},
            {"html", 0, "FILE", "also write one self-contained page, with histograms"},
            {"verbatim", 0, NULL, "copy keys exactly, with no spreadsheet guard"},
            {"keep-going", 0, NULL, "name the output even if an input was unreadable"},
            {"quiet", 'q', NULL, "show no summary and no progress bar"},
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_THREADS | READING_SYNTAX | READING_CHECKS,
    .run = run_stats,
};
