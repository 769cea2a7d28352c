/* treecolor solve */
#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/writing.h"
#include "io/listing.h"
#include "io/safe_file.h"
#include "report/csv_rows.h"
#include "report/prose.h"

static bool parse_shard(const char *text, uint64_t *shard, uint64_t *shards, failure *why)
{
    const char *slash = read_digits(text, text + strlen(text), shard);
    if (*slash == '/' && number_parse_count(slash + 1, shards) && *shard >= 1 && *shard <= *shards)
        return true;
    return fail(why, FAILURE_USAGE, "--shard must be K/N with K from 1 to N, not '%s'", text);
}

static bool lies_inside(const char *located, const char *directory)
{
    char root[PATH_MAX];
    struct stat status;
    if (!realpath(directory, root) || stat(root, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(located, root, length) == 0 &&
           (located[length] == '/' || located[length] == '\0');
}

/* One shard's output would change the list that the next one divides. */
static bool check_is_outside(const char *output_path, const arguments *given, failure *why)
{
    char located[PATH_MAX];
    locate_output(output_path, located);
    for (size_t i = 0; i < given->operand_count; i++)
        if (lies_inside(located, given->operands[i]))
            return fail(why, FAILURE_USAGE,
                        "with --shard the output must lie outside the input directory %s, or the "
                        "shards would see different files",
                        given->operands[i]);
    return true;
}

/* Narrows `inputs` to the shard that was asked for, if any, and says whether it is the first. */
static bool keep_shard(listing *inputs, const arguments *given, bool *is_first, failure *why)
{
    const char *text = argument(given, "shard");
    if (!text)
        return true;
    uint64_t shard = 0;
    uint64_t shards = 0;
    const char *summary = argument(given, "summary");
    if (!parse_shard(text, &shard, &shards, why) ||
        !check_is_outside(argument(given, "output"), given, why) ||
        (summary && !check_is_outside(summary, given, why)))
        return false;
    if (shards > inputs->count)
        say("warning: %" PRIu64 " shards for %zu file%s leaves some empty, since a file is never "
            "split",
            shards, inputs->count, plural(inputs->count));
    listing_keep_shard(inputs, shard, shards);
    *is_first = shard == 1;
    return true;
}

typedef struct csv_writer {
    csv_style style;
    output *out;
    bool is_line_buffered;
} csv_writer;

static bool render_rows(void *context, const section *sections, size_t count, unsigned worker,
                        buffer *block, failure *why)
{
    const csv_writer *self = context;
    (void)worker;
    return csv_append_rows(&self->style, sections, count, block) || fail_memory(why);
}

static bool write_rows(void *context, span block, failure *why)
{
    const csv_writer *self = context;
    return output_write(self->out, block, why) &&
           (!self->is_line_buffered || output_flush(self->out, why));
}

static bool write_header(const csv_writer *self, failure *why)
{
    buffer header = {0};
    bool written = csv_append_header(&self->style, &header)
                       ? output_write(self->out, buffer_span(&header), why)
                       : fail_memory(why);
    buffer_free(&header);
    return written;
}

static bool is_our_column(const reading *run, span name)
{
    const column_list *columns = &run->settings.columns;
    for (size_t i = 0; i < columns->count; i++)
        if (span_is(name, field_names[columns->fields[i]]))
            return true;
    return false;
}

static exit_code write_csv(reading *run, const arguments *given, bool has_header, failure *why)
{
    const char *path = argument(given, "output");
    warn_of_extension(path, ".csv", NULL);
    csv_writer writer = {.style = {run->settings.columns,
                                   {.is_verbatim = argument(given, "verbatim")},
                                   run->settings.rules.kept},
                         .out = output_open(path, run->settings.threads, why),
                         .is_line_buffered = run->settings.rules.is_line_buffered};
    writer.style.escaping.is_for_terminal = writer.out && output_is_terminal(writer.out);
    consumer sink = {.context = &writer, .render = render_rows, .deliver = write_rows};
    output *summary = NULL;
    bool is_whole = writer.out && summary_file_open(run, given, &summary, why) &&
                    (!has_header || write_header(&writer, why)) && reading_run(run, &sink, why) &&
                    output_finish(writer.out, why) &&
                    summary_file_finish(summary, run, NULL, 0, why);
    output_ending ending =
        is_whole ? reading_ending(run, given, output_is_partial(writer.out)) : OUTPUT_ABANDONED;
    is_whole &= output_close(writer.out, ending, why);
    is_whole &= output_close(summary, is_whole ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why);
    if (!is_whole)
        return EXIT_RUN_FAILED;
    warn_of_unseen_names(run, "keep");
    reading_summarise(run);
    suggest_output_option(run, given, ".csv");
    return reading_exit_code(run);
}

static int run_solve(const arguments *given, failure *why)
{
    const char *columns = argument(given, "columns");
    reading run;
    bool is_first_shard = true;
    exit_code code = EXIT_RUN_FAILED;
    if (reading_start(&run, given, why) &&
        (!columns || settings_set(&run.settings, "columns", columns, why)) &&
        read_keep_option(&run, given, is_our_column, why) &&
        reading_protect_from_all(&run, given, (const char *[]){"summary", NULL}, why) &&
        keep_shard(&run.inputs, given, &is_first_shard, why)) {
        run.settings.rules.is_line_buffered = argument(given, "line-buffered");
        code = write_csv(&run, given, is_first_shard && !argument(given, "no-header"), why);
    }
    reading_free(&run);
    return (int)code;
}

const command solve_command = {
    .name = "solve",
    .operands = "[INPUT...]",
    .summary = "Write verdicts and region statistics as CSV.",
    .details = "An INPUT is a file, a directory or an archive; none, or -, is standard input.\n"
               "\n"
               "Columns: file, case_no, id, n, x, left_size, right_size, parent_size,\n"
               "best_region, best_move, blue_score, red_score, blue_wins, expected, status,\n"
               "message; and on request line, height, leaves, x_depth, winning_moves, centroid,\n"
               "shape_hash.\n"
               "\n"
               "Exit code: 0 every row is ok, 1 some row is not, 2 the run failed,\n"
               "3 some input was unreadable.",
    .options =
        (const option_spec[]){
            OUTPUT_OPTION,
            {"columns", 0, "A,B,...", "which columns, in which order; or all"},
            {"keep", 0, "NAME,...",
             "also write these keys, paths or columns of each\nrecord; NEW=NAME renames one"},
            SUMMARY_OPTION,
            {"line-buffered", 0, NULL, "JSON Lines from a pipe: write each row at once"},
            {"no-header", 0, NULL, "write no header row"},
            {"verbatim", 0, NULL, "copy text exactly, with no spreadsheet guard"},
            {"keep-going", 0, NULL, "name the output even if an input was unreadable"},
            {"shard", 0, "K/N", "read only the K-th of N runs of consecutive files"},
            {"quiet", 'q', NULL, "show no summary and no progress bar"},
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_ALL,
    .run = run_solve,
};
