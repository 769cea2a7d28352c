/* treecolor solve */
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/reading.h"
#include "cli/shard.h"
#include "io/output.h"
#include "io/safe_file.h"
#include "report/csv_rows.h"

typedef struct csv_writer {
    csv_style style;
    output *out;
} csv_writer;

static bool render_rows(void *context, const section *sections, size_t count, unsigned worker,
                        buffer *parcel, failure *why)
{
    const csv_writer *self = context;
    if (!csv_append_rows(&self->style, sections, count, parcel))
        return fail_memory(why);
    return output_pack(self->out, worker, parcel, why);
}

static bool write_rows(void *context, span parcel, failure *why)
{
    const csv_writer *self = context;
    return output_write_packed(self->out, parcel, why);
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

static exit_code write_csv(reading *run, const arguments *given, bool has_header, failure *why)
{
    const char *path = argument(given, "output");
    csv_writer writer = {
        .style = {run->settings.columns, .is_verbatim = argument(given, "verbatim")},
        .out = output_open(path, run->settings.threads, why)};
    writer.style.is_for_terminal = writer.out && output_is_terminal(writer.out);
    consumer sink = {.context = &writer, .render = render_rows, .deliver = write_rows};
    if (!writer.out || (has_header && !write_header(&writer, why)) ||
        !reading_run(run, &sink, why)) {
        (void)output_close(writer.out, OUTPUT_ABANDONED, why);
        return EXIT_RUN_FAILED;
    }

    exit_code code = reading_exit_code(run);
    bool gets_name = code != EXIT_UNREADABLE || argument(given, "keep-going");
    bool stays_partial = !gets_name && output_is_partial(writer.out);
    if (!output_close(writer.out, gets_name ? OUTPUT_COMPLETE : OUTPUT_UNNAMED, why))
        return EXIT_RUN_FAILED;
    if (stays_partial)
        say("some input was unreadable, so the rows stay in %s" PARTIAL_SUFFIX
            "; --keep-going names the output anyway",
            path);
    reading_summarise(run);
    return code;
}

static int run_solve(const arguments *given, failure *why)
{
    const char *columns = argument(given, "columns");
    reading run;
    bool is_first_shard = true;
    exit_code code = EXIT_RUN_FAILED;
    if (reading_start(&run, given, why) &&
        (!columns || settings_set(&run.settings, "columns", columns, why)) &&
        reading_protect_inputs(&run, argument(given, "output"), why) &&
        keep_shard(&run.inputs, given, &is_first_shard, why))
        code = write_csv(&run, given, is_first_shard && !argument(given, "no-header"), why);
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
               "message; and on request line, height, leaves, x_depth, winning_moves, centroid.\n"
               "\n"
               "Exit code: 0 every row is ok, 1 some row is not, 2 the run failed,\n"
               "3 some input was unreadable.",
    .options =
        (const option_spec[]){
            {"output", 'o', "FILE", "default standard output; FILE.gz is written as BGZF"},
            {"columns", 0, "A,B,...", "which columns, in which order; or all"},
            {"no-header", 0, NULL, "write no header row"},
            {"verbatim", 0, NULL, "copy file and id exactly, with no spreadsheet guard"},
            {"keep-going", 0, NULL, "name the output even if an input was unreadable"},
            {"shard", 0, "K/N", "read only the K-th of N runs of consecutive files"},
            {"quiet", 'q', NULL, "show no summary and no progress bar"},
            {0},
        },
    .reads_instances = true,
    .run = run_solve,
};
