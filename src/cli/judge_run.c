/* treecolor judge run */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/number.h"
#include "cli/judge.h"
#include "cli/messages.h"
#include "cli/reading.h"
#include "cli/summary.h"
#include "cli/writing.h"
#include "io/descriptor.h"
#include "io/folders.h"
#include "judge/answer_files.h"
#include "judge/package_tests.h"
#include "judge/run/grading.h"
#include "judge/run/supervisor.h"

enum {
    DEFAULT_SECONDS = 3,
    DEFAULT_MEMORY = 1 << 30,
    DEFAULT_OUTPUT = 16 << 20,
    DEFAULT_SHRINK_SECONDS = 10,
    DEFAULT_OWN_MAX_N = 99
};

typedef struct judging {
    const arguments *given;
    reading run;
    test_set tests;
    grading work;
} judging;

static const char *next_tests(const arguments *given, size_t *index)
{
    while (*index < given->use_count)
        if (strcmp(given->uses[(*index)++].option->name, "tests") == 0)
            return given->uses[*index - 1].value;
    return NULL;
}

static bool read_package(judging *self, failure *why)
{
    grading *work = &self->work;
    const char *path;
    for (size_t i = 0; (path = next_tests(self->given, &i));) {
        if (!is_package(path))
            continue;
        if (package_part_count(&work->package) > 0)
            return fail(why, FAILURE_USAGE, "--tests names two packages; give one at a time");
        if (!package_rules_read(&work->package, path, &work->limits, &self->tests.style, why))
            return false;
        confinement_hide(&work->within, path);
    }
    return true;
}

/* The options outrank a package. */
static bool read_rules(judging *self, failure *why)
{
    static const char *const feeds[] = {"edges", "text"};
    const arguments *given = self->given;
    grading *work = &self->work;
    const char *memory = argument(given, "memory-limit");
    int is_text = 0;
    *work = (grading){
        .tests = &self->tests,
        .limits = {.seconds = DEFAULT_SECONDS, .memory = DEFAULT_MEMORY, .output = DEFAULT_OUTPUT},
        .shrink_folder = argument(given, "shrink"),
        .shrink_seconds = DEFAULT_SHRINK_SECONDS};
    if (!argument_choice(given, "feed", feeds, COUNT_OF(feeds), &is_text, why) ||
        !read_package(self, why) ||
        (argument(given, "style") && !argument_style(given, &self->tests.style, why)) ||
        !argument_seconds(given, "time-limit", &work->limits.seconds, why) ||
        !argument_seconds(given, "shrink-time", &work->shrink_seconds, why))
        return false;
    self->tests.format = is_text ? FORMAT_TEXT : FORMAT_EDGES;
    if (memory &&
        (!number_parse_size(memory, &work->limits.memory) || work->limits.memory < 1 << 20))
        return fail(why, FAILURE_USAGE,
                    "--memory-limit must be a size of at least 1M, such as 256M, not '%s'", memory);
    struct rlimit stack = {0};
    (void)getrlimit(RLIMIT_STACK, &stack);
    work->limits.stack =
        stack.rlim_max < work->limits.memory ? stack.rlim_max : work->limits.memory;
    return true;
}

static bool choose_confinement(judging *self, failure *why)
{
    confinement *within = &self->work.within;
    within->wrapper = argument(self->given, "wrapper");
    within->is_on = !within->wrapper && !argument(self->given, "unconfined");
    command_line words = {0};
    bool is_split = command_line_split(&words, within->wrapper ? within->wrapper : "true", "");
    bool is_empty = words.words.length == 0;
    command_line_free(&words);
    if (!is_split || is_empty)
        return fail(why, FAILURE_USAGE, "--wrapper %s",
                    is_split ? "names no command" : "has a quote that is never closed");
    return !within->is_on || confinement_check(why);
}

static bool open_solutions(judging *self, failure *why)
{
    const arguments *given = self->given;
    submissions *all = &self->work.solutions;
    static const char *const forms[] = {"auto", "leetcode", "program"};
    int form = FORM_AUTO;
    if (!argument_choice(given, "form", forms, COUNT_OF(forms), &form, why))
        return false;
    if (given->operand_count == 0)
        return fail(why, FAILURE_USAGE, "name a solution, as in: treecolor judge run solution.py");
    for (size_t i = 0; i < given->operand_count; i++)
        if (!submissions_add(all, given->operands[i], why))
            return false;
    const char *tests;
    for (size_t i = 0; (tests = next_tests(given, &i));)
        submissions_bar(all, tests);
    if (!submissions_finish(all, (solution_form)form, why))
        return false;
    for (const solution *each = all->each; each < all->each + all->count; each++) {
        self->tests.is_wanted[input_target_of(each)] |= each->fault.kind == FAILURE_NONE;
        self->tests.is_wanted[FOR_DRIVER] |= each->may_not_read;
    }
    file_note note;
    for (span rest = buffer_span(&all->left_out); file_note_take(&rest, &note);)
        say("left out %s: %s", note.path, note.reason);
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

static bool prepare_to_shrink(judging *self, const solution *one, failure *why)
{
    const grading *work = &self->work;
    for (const solution *other = work->solutions.each; other < one; other++)
        if (other->real_path && strcmp(other->real_path, one->real_path) == 0 &&
            strcmp(basename(other->path), basename(one->path)) == 0)
            return fail(why, FAILURE_USAGE, "--shrink cannot take %s twice", one->path);
    file_path shrunk = grading_shrunk_path(work, one);
    return reading_protect_inputs(&self->run, shrunk.text, why) &&
           make_parent_folders(shrunk.text, NULL, why);
}

/* No output may replace a test, nor a solution. This also makes the folders of --shrink. */
static bool prepare_outputs(judging *self, failure *why)
{
    const char *path = argument(self->given, "output");
    const submissions *all = &self->work.solutions;
    reading solutions = {.settings = self->run.settings};
    bool is_safe = reading_protect_inputs(&self->run, path, why);
    for (const solution *each = all->each; is_safe && each < all->each + all->count; each++)
        is_safe =
            !each->real_path || (listing_add(&solutions.inputs, each->real_path, why) &&
                                 (!self->work.shrink_folder || prepare_to_shrink(self, each, why)));
    is_safe = is_safe && reading_protect_inputs(&solutions, path, why);
    reading_free(&solutions);
    return is_safe;
}

static void hide_folder_of(confinement *within, const char *file)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(basename(file) - file), file);
    confinement_hide(within, folder);
}

/* This matters only where they lie in a folder that solutions may read, such as /usr/share. */
static void hide_files_of_the_user(judging *self)
{
    grading *work = &self->work;
    const char *home = getenv("HOME");
    confinement_hide(&work->within, home ? home : "");
    confinement_hide(&work->within, temporary_folder());
    for (size_t i = 0; i < self->run.inputs.count; i++)
        if (!self->run.inputs.files[i].bytes.at)
            hide_folder_of(&work->within, self->run.inputs.files[i].path);
    for (size_t i = 0; i < work->solutions.count; i++)
        hide_folder_of(&work->within, work->solutions.each[i].path);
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
    const package_rules *package = &self->work.package;
    const char **paths =
        (const char **)calloc(given->use_count + package_part_count(package) + 1, sizeof *paths);
    arguments as_inputs = *given;
    as_inputs.operands = paths;
    as_inputs.operand_count = 0;
    const char *path;
    for (size_t i = 0; paths && (path = next_tests(given, &i));) {
        if (!is_package(path))
            paths[as_inputs.operand_count++] = path;
        else
            for (size_t part = 0; part < package_part_count(package); part++)
                paths[as_inputs.operand_count++] = package_part_at(package, part)->path;
    }
    bool is_listed = paths ? reading_start(&self->run, &as_inputs, why) : fail_memory(why);
    free((void *)paths);
    if (is_listed && as_inputs.operand_count > 0 && argument(given, "max-n"))
        return fail(why, FAILURE_USAGE, "--max-n is for the built-in tests; give it or --tests");
    drop_invalid_inputs(&self->run.inputs);
    require_cases_in_tests(&self->run.inputs);
    if (package_part_count(package) > 0) /* the rest is its own description */
        self->run.inputs.left_out.length = 0;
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

/* A supervisor_task. The grade is AC only if all are, and `passed` counts those with a verdict. */
static bool judge(void *context, const char *folder, grade *graded, failure *why)
{
    judging *self = context;
    grading *work = &self->work;
    const char *path = argument(self->given, "output");
    warn_of_extension(path, ".csv", NULL);
    self->tests.folder = folder;
    hide_files_of_the_user(self);
    output *out = output_open(path, 0, why);
    bool is_whole = out && read_tests(self, why) && grading_run(work, out, why);
    *graded = (grade){.verdict = work->rejected > 0 ? VERDICT_WA : VERDICT_AC,
                      .passed = work->solutions.count - work->ungraded};
    for (size_t i = 0; is_whole && i < work->solutions.count; i++) {
        const solution *each = &work->solutions.each[i];
        if (each->fault.kind != FAILURE_NONE)
            say("%s has no verdict: %s", each->path, each->fault.message);
    }
    test_set_free(&self->tests);
    return output_close(out, is_whole ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why) && is_whole;
}

static int run_judge(const arguments *given, failure *why)
{
    judging self = {.given = given};
    grade all = {0};
    bool is_judged = read_rules(&self, why) && choose_confinement(&self, why) &&
                     open_solutions(&self, why) && list_tests(&self, why) &&
                     supervisor_call_judge(judge, &self, &all, why) &&
                     all.passed == self.work.solutions.count;
    submissions_free(&self.work.solutions);
    package_rules_free(&self.work.package);
    confinement_free(&self.work.within);
    reading_free(&self.run);
    if (!is_judged)
        return why->kind == FAILURE_DAMAGE ? EXIT_UNREADABLE : EXIT_RUN_FAILED;
    return all.verdict == VERDICT_AC ? EXIT_ALL_OK : EXIT_SOME_NOT_OK;
}

const command judge_run_command = {
    .name = "run",
    .operands = "SOLUTION...",
    .summary = "Compile, run and judge solutions, and find small cases that they fail.",
    .details =
        "A SOLUTION is C, C++, Python, Java or JavaScript, also in Markdown; any executable;\n"
        "or a folder of them. One that defines btreeGameWinningMove and reads no input gets a\n"
        "driver, as on LeetCode.\n"
        "\n"
        "Solutions and compilers are confined: they write only in their own folder, read none\n"
        "of your files, and open no connection. A sandbox of yours replaces that; {folder} is\n"
        "the folder that a command works in:\n"
        "--wrapper 'bwrap --ro-bind / / --tmpfs /home --tmpfs /tmp --dev /dev --proc /proc\n"
        "--bind {folder} {folder} --unshare-all --die-with-parent'\n"
        "\n"
        "Exit code: 0 all are AC, 1 some are not, 2 the run failed or a solution got no\n"
        "verdict, 3 the tests are unreadable or cannot be solved.",
    .options =
        (const option_spec[]){
            {"tests", 0, "INPUT",
             "a file, directory or archive; may be repeated. A package also\ngives its style, "
             "limits and groups. Default: built-in tests"},
            {"max-n", 0, "N", "for those; default 99"},
            {"form", 0, "FORM", "leetcode or program, for all sources; default auto"},
            {"feed", 0, "FORMAT", "what a whole program reads: edges (the default) or text"},
            {"style", 0, "STYLE", STYLE_HELP},
            {"time-limit", 0, "SECONDS", "of processor time for each file of tests; default 3"},
            {"memory-limit", 0, "SIZE", "default 1G"},
            {"shrink", 0, "DIR", "write a small failing case for each, as DIR/NAME.in"},
            {"shrink-time", 0, "SECONDS", "for each solution; default 10"},
            {"wrapper", 0, "COMMAND",
             "a sandbox to put before each command, in place of confinement"},
            {"unconfined", 0, NULL, "run solutions with all your rights"},
            OUTPUT_OPTION,
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_THREADS | READING_SYNTAX,
    .run = run_judge,
};
