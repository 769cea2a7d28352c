/* treecolor bench */
#include "bench/inputs.h"
#include "bench/measure.h"
#include "bench/system.h"
#include "cli/commands.h"
#include "cli/ending_warning.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "cli/size_option.h"
#include "io/output.h"
#include "io/safe_file.h"

enum { DEFAULT_REPEATS = 5, MOST_REPEATS = 10000, DEFAULT_SIZE = 256 << 20 };

static bool prepare_inputs(reading *run, const arguments *given, failure *why)
{
    if (given->operand_count == 0) {
        uint64_t size = DEFAULT_SIZE;
        return read_size_option(given, &size, why) &&
               use_own_corpus(&run->inputs, size, run->settings.threads, why);
    }
    if (argument(given, "size"))
        return fail(why, FAILURE_USAGE, "--size is for the built-in corpus; give it or an INPUT");
    const char *chart_path = argument(given, "svg");
    return (!chart_path || reading_protect_inputs(run, chart_path, why)) &&
           copy_streams(&run->inputs, why);
}

static bool save_chart(const scaling *measured, const char *path, failure *why)
{
    buffer text = {0};
    warn_of_ending(path, ".svg", NULL);
    scaling_append_chart(measured, &text);
    bool is_saved = text.failed ? fail_memory(why) : output_save(path, buffer_span(&text), why);
    buffer_free(&text);
    return is_saved;
}

/* The figures come first, so that they are not lost if the chart cannot be saved. */
static bool show(const scaling *measured, const arguments *given, failure *why)
{
    const char *chart_path = argument(given, "svg");
    if (chart_path && is_standard_stream(chart_path))
        return save_chart(measured, chart_path, why);
    buffer text = {0};
    if (argument(given, "json"))
        scaling_append_json(measured, &text);
    else
        scaling_append_text(measured, &text);
    return print_and_free(&text, why) && (!chart_path || save_chart(measured, chart_path, why));
}

/* Only the first run shows its problems and its progress, and it gives the exit code. */
static bool survey(reading *run, trial_result *done, failure *why)
{
    progress_bar bar;
    observer watcher = progress_start(&bar, listing_size(&run->inputs), run->is_quiet);
    bool finished = run_trial(&run->settings, &run->inputs, &watcher, done, why);
    progress_erase(&bar);
    run->report.tally = done->tally;
    return finished;
}

static exit_code benchmark(reading *run, const arguments *given, failure *why)
{
    uint64_t repeats = DEFAULT_REPEATS;
    if (!argument_count(given, "repeats", 1, MOST_REPEATS, &repeats, why) ||
        !prepare_inputs(run, given, why))
        return EXIT_RUN_FAILED;

    char cpu[128];
    name_cpu(cpu, sizeof cpu);
    scaling measured = {.cpu = cpu,
                        .kernel = run->settings.rules.kernel->name,
                        .inflater = run->settings.inflater->name,
                        .processors = team_processors(),
                        .has_own_corpus = given->operand_count == 0,
                        .repeats = (unsigned)repeats};
    trial_result first;
    if (!survey(run, &first, why) ||
        !measure_scaling(&run->settings, &run->inputs, &first, &measured, why))
        return why->kind == FAILURE_DAMAGE ? EXIT_UNREADABLE : EXIT_RUN_FAILED;
    return show(&measured, given, why) ? reading_exit_code(run) : EXIT_RUN_FAILED;
}

static int run_bench(const arguments *given, failure *why)
{
    reading run;
    exit_code code =
        reading_start(&run, given, why) ? benchmark(&run, given, why) : EXIT_RUN_FAILED;
    reading_free(&run);
    return (int)code;
}

const command bench_command = {
    .name = "bench",
    .operands = "[INPUT...]",
    .summary = "Measure throughput and scaling on this machine.",
    .details = "Solves the input on 1, 2, 4 ... threads, up to --threads. With no INPUT it makes\n"
               "a fixed corpus in TMPDIR, so that machines can be compared; - is standard input.\n"
               "\n"
               "Exit code: as for solve. Runs whose output differs are a failure, with code 2.",
    .options =
        (const option_spec[]){
            {"json", 0, NULL, "print the figures as JSON"},
            {"svg", 0, "FILE", "also draw the speed-up against the ideal line"},
            {"repeats", 0, "N", "timed runs on each thread count; default 5"},
            {"size", 0, "SIZE", "of the built-in corpus; default 256M"},
            {"quiet", 'q', NULL, "show no progress bar"},
            {0},
        },
    .reads_instances = true,
    .run = run_bench,
};
