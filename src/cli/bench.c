/* treecolor bench */
#include "base/utf8.h"
#include "bench/inputs.h"
#include "bench/measure.h"
#include "bench/report.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "cli/writing.h"
#include "io/safe_file.h"
#include "treecolor.h"

enum { DEFAULT_REPEATS = 5, MOST_REPEATS = 10000, DEFAULT_SIZE = 256 << 20 };

typedef struct benchmark {
    reading run;
    listing in_gzip;
    bench_report report;
    bench_report earlier;
    buffer inputs;
    buffer options;
    buffer warnings;
    arena memory;
} benchmark;

/* The files that it can write, beside standard output. */
static const struct {
    const char *option;
    const char *extension;
    void (*append)(const bench_report *self, buffer *to);
} documents[] = {{"save", ".json", report_append_json}, {"svg", ".svg", report_append_chart}};

static bool protect_from_documents(reading *run, const arguments *given, failure *why)
{
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        const char *path = argument(given, documents[i].option);
        if (path && !reading_protect_inputs(run, path, why))
            return false;
    }
    return true;
}

static bool check_options(const arguments *given, failure *why)
{
    static const char *const for_showing[] = {"show", "compare", "json", "save", "svg", "quiet"};
    const char *saved = argument(given, "save");
    const char *chart = argument(given, "svg");
    const char *shown = argument(given, "show");
    const char *compared = argument(given, "compare");
    if (saved && chart && is_one_output(saved, chart))
        return fail(why, FAILURE_USAGE, "--save and --svg each need a file of their own");
    if (shown && compared && is_standard_stream(shown) && is_standard_stream(compared))
        return fail(why, FAILURE_USAGE, "--show and --compare cannot both read standard input");
    if (shown && given->operand_count > 0)
        return fail(why, FAILURE_USAGE,
                    "--show measures nothing, so it takes no INPUT; to set another report beside "
                    "it, use --compare");
    for (const option_use *use = given->uses; shown && use < given->uses + given->use_count; use++)
        if (span_find(span_of(use->option->name), for_showing, COUNT_OF(for_showing)) < 0)
            return fail(why, FAILURE_USAGE, "--show measures nothing, so it takes no --%s",
                        use->option->name);
    return argument_once(given, "show", why) && argument_once(given, "compare", why);
}

static bool prepare_inputs(benchmark *self, const arguments *given, failure *why)
{
    reading *run = &self->run;
    if (given->operand_count == 0) {
        uint64_t size = DEFAULT_SIZE;
        return argument_size(given, "size", &size, why) &&
               (size > 0 || fail(why, FAILURE_USAGE, "--size 0 leaves nothing to measure")) &&
               use_own_corpus(&run->inputs, &self->in_gzip, size, run->settings.threads, why);
    }
    if (argument(given, "size"))
        return fail(why, FAILURE_USAGE, "--size is for the built-in corpus; give it or an INPUT");
    return protect_from_documents(run, given, why) && copy_streams(&run->inputs, why);
}

/* A document that goes to standard output takes the place of the figures. None is lost because
 * another cannot be written. */
static bool show(const bench_report *report, const arguments *given, failure *why)
{
    bool is_shown = true;
    bool has_printed = false;
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        const char *path = argument(given, documents[i].option);
        if (!path)
            continue;
        buffer text = {0};
        warn_of_extension(path, documents[i].extension, NULL);
        documents[i].append(report, &text);
        is_shown &= save_and_free(path, &text, why);
        has_printed |= is_standard_stream(path);
    }
    if (has_printed)
        return is_shown;
    buffer text = {0};
    (argument(given, "json") ? report_append_json : report_append_text)(report, &text);
    return print_and_free(&text, why) && is_shown;
}

static bool read_saved(benchmark *self, const arguments *given, const char *path,
                       bench_report *read, failure *why)
{
    reading saved = {.settings = self->run.settings};
    bool is_read = report_read(path, &saved.settings, &self->memory, read, why) &&
                   listing_add(&saved.inputs, path, why) &&
                   protect_from_documents(&saved, given, why);
    reading_free(&saved);
    return is_read;
}

static void add_listed_text(span text, arena *memory, buffer *to)
{
    text = utf8_repair(text, memory);
    buffer_append(to, text.at, text.length);
    buffer_append(to, "", 1);
}

/* Before any work, which would raise the load. */
static bool describe_run(benchmark *self, const arguments *given, failure *why)
{
    uint64_t repeats = DEFAULT_REPEATS;
    if (!argument_count(given, "repeats", 1, MOST_REPEATS, &repeats, why))
        return false;
    for (size_t i = 0; i < given->operand_count; i++)
        add_listed_text(span_of(given->operands[i]), &self->memory, &self->inputs);
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++)
        add_listed_text(use->option->value
                            ? arena_printf(&self->memory, "--%s=%s", use->option->name, use->value)
                            : arena_printf(&self->memory, "--%s", use->option->name),
                        &self->memory, &self->options);
    self->report = (bench_report){.version = TREECOLOR_VERSION,
                                  .machine = describe_machine(&self->memory),
                                  .kernel = self->run.settings.rules.kernel->name,
                                  .inflater = self->run.settings.inflater->name,
                                  .inputs = buffer_span(&self->inputs),
                                  .options = buffer_span(&self->options),
                                  .repeats = (unsigned)repeats};
    return !(self->memory.failed || self->inputs.failed || self->options.failed) ||
           fail_memory(why);
}

/* Only the first run shows its problems and its progress, and it gives the exit code. */
static bool run_with_progress(reading *run, trial_result *done, failure *why)
{
    progress_bar bar;
    observer watcher = progress_start(&bar, listing_size(&run->inputs), run->is_quiet);
    bool finished = run_first_trial(&run->settings, &run->inputs, &watcher, done, why);
    progress_erase(&bar);
    run->report.tally = done->tally;
    return finished;
}

static bool measure(benchmark *self, failure *why)
{
    const settings *options = &self->run.settings;
    bench_report *report = &self->report;
    trial_result first;
    failure unwritten = {0};
    if (!run_with_progress(&self->run, &first, why) ||
        !measure_scaling(options, &self->run.inputs, &first, report->repeats,
                         &report->forms[CORPUS_AS_GIVEN], &unwritten, why))
        return false;
    if (self->in_gzip.count > 0 &&
        !(run_first_trial(options, &self->in_gzip, NULL, &first, why) &&
          measure_scaling(options, &self->in_gzip, &first, report->repeats,
                          &report->forms[CORPUS_IN_GZIP], &unwritten, why)))
        return false;
    report_find_warnings(report, &self->warnings);
    if (unwritten.kind != FAILURE_NONE)
        add_listed_text(
            arena_printf(&self->memory, "the run to a file is missing; %s", unwritten.message),
            &self->memory, &self->warnings);
    report->warnings = buffer_span(&self->warnings);
    return !(self->warnings.failed || self->memory.failed) || fail_memory(why);
}

static bool make_report(benchmark *self, const arguments *given, failure *why)
{
    const char *shown = argument(given, "show");
    const char *compared = argument(given, "compare");
    bool is_made = (!compared || read_saved(self, given, compared, &self->earlier, why)) &&
                   (shown ? read_saved(self, given, shown, &self->report, why)
                          : describe_run(self, given, why) && prepare_inputs(self, given, why) &&
                                measure(self, why));
    self->report.earlier = compared ? &self->earlier : NULL;
    return is_made;
}

static int run_bench(const arguments *given, failure *why)
{
    benchmark self = {0};
    bool is_shown = check_options(given, why) && reading_start(&self.run, given, why) &&
                    make_report(&self, given, why) && show(&self.report, given, why);
    exit_code code = is_shown                      ? reading_exit_code(&self.run)
                     : why->kind == FAILURE_DAMAGE ? EXIT_UNREADABLE
                                                   : EXIT_RUN_FAILED;
    reading_free(&self.run);
    listing_free(&self.in_gzip);
    buffer_free(&self.inputs);
    buffer_free(&self.options);
    buffer_free(&self.warnings);
    arena_free(&self.memory);
    return (int)code;
}

const command bench_command = {
    .name = "bench",
    .operands = "[INPUT...]",
    .summary = "Measure throughput and scaling on this machine.",
    .details = "Solves the input on 1, 2, 4 ... threads, up to --threads. With no INPUT it makes\n"
               "a fixed corpus in TMPDIR, and measures it plain and in gzip; - is standard input.\n"
               "On the most threads it also measures writing the rows to a file in TMPDIR.\n"
               "\n"
               "Exit code: as for solve. Runs whose output differs are a failure, with code 2.",
    .options =
        (const option_spec[]){
            {"json", 0, NULL, "print the figures as JSON"},
            {"save", 0, "FILE", "also keep that JSON in a file"},
            {"svg", 0, "FILE", "also draw MB/s and the speed-up against threads"},
            {"compare", 0, "FILE", "set an earlier saved report beside this one"},
            {"show", 0, "FILE", "take a saved report, and measure nothing"},
            {"repeats", 0, "N", "timed runs on each thread count; default 5"},
            {"size", 0, "SIZE", "of the built-in corpus; default 256M"},
            {"quiet", 'q', NULL, "show no progress bar"},
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_THREADS | READING_TUNING,
    .run = run_bench,
};
