/* treecolor judge run */
#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "cli/judge.h"
#include "cli/messages.h"
#include "cli/reading.h"
#include "cli/summary.h"
#include "cli/writing.h"
#include "io/folders.h"
#include "judge/answer_files.h"
#include "judge/package_tests.h"
#include "judge/run/grading.h"
#include "judge/run/supervisor.h"

enum {
    DEFAULT_SECONDS = 3,
    DEFAULT_MEMORY = 1 << 30,
    DEFAULT_SHRINK_SECONDS = 10,
    DEFAULT_OWN_MAX_N = 99
};

typedef struct judging {
    const arguments *given;
    reading run;
    test_set tests;
    grading work;
} judging;

static bool read_rules(judging *self, failure *why)
{
    static const char *const feeds[] = {"edges", "text"};
    const arguments *given = self->given;
    grading *work = &self->work;
    const char *memory = argument(given, "memory-limit");
    int is_text = 0;
    *work = (grading){.tests = &self->tests,
                      .wrapper = argument(given, "wrapper"),
                      .limits = {DEFAULT_SECONDS, DEFAULT_MEMORY, 0},
                      .shrink_folder = argument(given, "shrink"),
                      .shrink_seconds = DEFAULT_SHRINK_SECONDS};
    if (!argument_choice(given, "feed", feeds, COUNT_OF(feeds), &is_text, why) ||
        !argument_style(given, &self->tests.style, why) ||
        !argument_seconds(given, "time-limit", &work->limits.seconds, why) ||
        !argument_seconds(given, "shrink-time", &work->shrink_seconds, why))
        return false;
    self->tests.format = is_text ? FORMAT_TEXT : FORMAT_EDGES;
    if (memory &&
        (!number_parse_size(memory, &work->limits.memory) || work->limits.memory < 1 << 20))
        return fail(why, FAILURE_USAGE,
                    "--memory-limit must be a size of at least 1M, such as 256M, not '%s'", memory);
    command_line words = {0};
    bool is_split = !work->wrapper || command_line_split(&words, work->wrapper, "");
    command_line_free(&words);
    return is_split || fail(why, FAILURE_USAGE, "a quote in --wrapper is never closed");
}

static bool open_solutions(judging *self, failure *why)
{
    const arguments *given = self->given;
    grading *work = &self->work;
    static const char *const forms[] = {"auto", "leetcode", "program"};
    int form = FORM_AUTO;
    if (!argument_choice(given, "form", forms, COUNT_OF(forms), &form, why))
        return false;
    if (given->operand_count == 0)
        return fail(why, FAILURE_USAGE, "name a solution, as in: treecolor judge run solution.py");
    if (!(work->submissions = calloc(given->operand_count, sizeof *work->submissions)))
        return fail_memory(why);
    while (work->count < given->operand_count) {
        const char *path = given->operands[work->count];
        for (size_t i = 0; work->shrink_folder && i < work->count; i++)
            if (strcmp(basename(path), basename(given->operands[i])) == 0)
                return fail(why, FAILURE_USAGE,
                            "--shrink would give %s and %s the same file; judge them apart",
                            given->operands[i], path);
        solution *program = &work->submissions[work->count++].program;
        if (!solution_open(program, path, (solution_form)form, &work->limits, why))
            return false;
        self->tests.is_wanted[input_target_of(program)] = true;
    }
    return true;
}

static bool list_own_test(void *context, const package_test *test, failure *why)
{
    listing *inputs = context;
    span name = arena_printf(&inputs->paths, "%s.in", test->path);
    span text = arena_copy(&inputs->paths, test->text);
    return inputs->paths.failed ? fail_memory(why) : listing_add_bytes(inputs, name.at, text, why);
}

static bool list_own_tests(judging *self, failure *why)
{
    uint64_t max_n = DEFAULT_OWN_MAX_N;
    if (!argument_count(self->given, "max-n", LEAST_MAX_N, MOST_MAX_N, &max_n, why))
        return false;
    listing_free(&self->run.inputs);
    /* The options for reading are about --tests. */
    self->run.settings.rules = settings_default().rules;
    /* LeetCode accepts a solution that tries every y in Python, so a run must be short. */
    enum { MOST_OWN_CASES = 500, MOST_OWN_NODES = 2000 };
    package_options own = {.seed = 1,
                           .limits = package_limits(max_n, MOST_OWN_CASES, MOST_OWN_NODES)};
    return package_tests_make(&own, list_own_test, &self->run.inputs, why);
}

/* No output may replace a test, nor a solution. This also makes the folder of --shrink. */
static bool prepare_outputs(judging *self, failure *why)
{
    const char *path = argument(self->given, "output");
    reading solutions = {.settings = self->run.settings};
    bool is_safe = reading_protect_inputs(&self->run, path, why);
    for (size_t i = 0; is_safe && i < self->work.count; i++) {
        const char *name = self->given->operands[i];
        file_path shrunk;
        (void)snprintf(shrunk.text, sizeof shrunk.text, "%s/%s.in",
                       self->work.shrink_folder ? self->work.shrink_folder : "", basename(name));
        is_safe =
            listing_add(&solutions.inputs, name, why) &&
            (!self->work.shrink_folder || (reading_protect_inputs(&self->run, shrunk.text, why) &&
                                           make_parent_folders(shrunk.text, NULL, why)));
    }
    is_safe = is_safe && reading_protect_inputs(&solutions, path, why);
    reading_free(&solutions);
    return is_safe;
}

/* A package keeps these beside its tests, for its validator to refuse. */
static void drop_invalid_inputs(listing *inputs)
{
    for (size_t i = inputs->count; i-- > 0;)
        if (inputs->files[i].was_found && strstr(inputs->files[i].path, "/invalid_input/"))
            listing_remove(inputs, i);
}

static bool list_tests(judging *self, failure *why)
{
    const arguments *given = self->given;
    const char **paths = (const char **)calloc(given->use_count + 1, sizeof *paths);
    arguments as_inputs = *given;
    as_inputs.operands = paths;
    as_inputs.operand_count = 0;
    for (size_t i = 0; paths && i < given->use_count; i++)
        if (strcmp(given->uses[i].option->name, "tests") == 0)
            paths[as_inputs.operand_count++] = given->uses[i].value;
    bool is_listed = paths ? reading_start(&self->run, &as_inputs, why) : fail_memory(why);
    free((void *)paths);
    if (is_listed && as_inputs.operand_count > 0 && argument(given, "max-n"))
        return fail(why, FAILURE_USAGE, "--max-n is for the built-in tests; give it or --tests");
    drop_invalid_inputs(&self->run.inputs);
    require_cases_in_tests(&self->run.inputs);
    self->run.settings.rules.ignores_answers = true;
    self->work.width = team_width(self->run.settings.threads);
    return is_listed && (as_inputs.operand_count > 0 || list_own_tests(self, why)) &&
           prepare_outputs(self, why);
}

static bool read_tests(judging *self, failure *why)
{
    reading *run = &self->run;
    bool is_read = test_set_read(&self->tests, &run->settings, &run->inputs, &run->report, why);
    say_files_not_read(&run->report.remarks);
    if (is_read && self->tests.rule_breaking_cases > 0)
        say("%" PRIu64 " of the cases have an even n, labels other than 1 to n, or a node with "
            "three children, so a right solution may fail them; 'treecolor solve --strict' names "
            "the first two kinds, and 'treecolor judge validate' the last",
            self->tests.rule_breaking_cases);
    return is_read;
}

static bool write_rows(const grading *done, output *out, failure *why)
{
    buffer rows = {0};
    bool is_written =
        grading_append_rows(done, (csv_escaping){.is_for_terminal = output_is_terminal(out)}, &rows)
            ? output_write(out, buffer_span(&rows), why)
            : fail_memory(why);
    buffer_free(&rows);
    return is_written;
}

/* A supervisor_task. The grade has the verdict of the first solution that is not accepted. */
static bool judge(void *context, const char *folder, grade *graded, failure *why)
{
    judging *self = context;
    const char *path = argument(self->given, "output");
    warn_of_extension(path, ".csv", NULL);
    self->tests.folder = folder;
    output *out = output_open(path, 0, why);
    bool is_whole = out && read_tests(self, why) && grading_run(&self->work, why) &&
                    write_rows(&self->work, out, why);
    for (size_t i = 0; i < self->work.count && graded->verdict == VERDICT_AC; i++)
        graded->verdict = self->work.submissions[i].graded.verdict;
    test_set_free(&self->tests);
    return output_close(out, is_whole ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why) && is_whole;
}

static int run_judge(const arguments *given, failure *why)
{
    judging self = {.given = given};
    grade first_failed = {0};
    bool is_judged = read_rules(&self, why) && open_solutions(&self, why) &&
                     list_tests(&self, why) &&
                     supervisor_call_judge(judge, &self, &first_failed, why);
    for (size_t i = 0; i < self.work.count; i++)
        solution_free(&self.work.submissions[i].program);
    free(self.work.submissions);
    reading_free(&self.run);
    if (!is_judged)
        return why->kind == FAILURE_DAMAGE ? EXIT_UNREADABLE : EXIT_RUN_FAILED;
    return first_failed.verdict == VERDICT_AC ? EXIT_ALL_OK : EXIT_SOME_NOT_OK;
}

const command judge_run_command = {
    .name = "run",
    .operands = "SOLUTION...",
    .summary = "Compile, run and judge solutions, and find small cases that they fail.",
    .details =
        "A SOLUTION is C, C++, Python, Java or JavaScript, or any executable. One that\n"
        "defines btreeGameWinningMove and has no entry point gets a driver, as on LeetCode.\n"
        "\n"
        "This is no sandbox: solutions run with all your rights. For code that you do not\n"
        "trust, put one before each command; {folder} is the folder that it works in:\n"
        "--wrapper 'bwrap --ro-bind / / --tmpfs /home --tmpfs /tmp --dev /dev --proc /proc\n"
        "--bind {folder} {folder} --unshare-all --die-with-parent'\n"
        "\n"
        "Exit code: 0 all are AC, 1 some are not, 2 the run failed, 3 the tests are\n"
        "unreadable or cannot be solved.",
    .options =
        (const option_spec[]){
            {"tests", 0, "INPUT",
             "a file, directory or archive; may be repeated.\nDefault: the tests of judge package"},
            {"max-n", 0, "N", "for those; default 99"},
            {"form", 0, "FORM", "leetcode or program, for all sources; default auto"},
            {"feed", 0, "FORMAT", "what a whole program reads: edges (the default) or text"},
            {"style", 0, "STYLE", STYLE_HELP},
            {"time-limit", 0, "SECONDS", "of processor time for each file of tests; default 3"},
            {"memory-limit", 0, "SIZE", "default 1G"},
            {"shrink", 0, "DIR", "write a small failing case for each, as DIR/NAME.in"},
            {"shrink-time", 0, "SECONDS", "for each solution; default 10"},
            {"wrapper", 0, "COMMAND", "goes before each command, as a sandbox does"},
            OUTPUT_OPTION,
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_THREADS | READING_SYNTAX,
    .run = run_judge,
};
