/* In three parts: a folder that is left as it was unless all of it is written; the expansion of
 * the templates in data/package; and which file goes where. */
#include "judge/package.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "audit/mistakes.h"
#include "base/bits.h"
#include "base/siphash.h"
#include "io/descriptor.h"
#include "io/folders.h"
#include "judge/embedded_files.h"
#include "judge/package_tests.h"
#include "report/json_writer.h"

/* A folder that starts empty and is filled with files, or else is left as it was found. */
typedef struct new_folder {
    const char *root;
    buffer path;    /* the one at hand */
    buffer created; /* as io/folders.h keeps it */
} new_folder;

static bool holds_anything(DIR *listed)
{
    for (const struct dirent *entry; (entry = readdir(listed));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return true;
    return false;
}

/* Refuses a folder that is not empty. Call new_folder_close whatever this returns. */
static bool new_folder_open(new_folder *self, const char *root, failure *why)
{
    *self = (new_folder){.root = root};
    if (*root == '\0')
        return fail(why, FAILURE_USAGE, "the folder's name is empty");
    DIR *listed = opendir(root);
    if (!listed)
        return errno == ENOENT || fail_errno(why, "cannot use the folder %s", root);
    bool is_empty = !holds_anything(listed);
    (void)closedir(listed);
    return is_empty ||
           fail(why, FAILURE_USAGE, "%s is not empty; name a new or empty folder", root);
}

static bool make_file(new_folder *self, span text, failure *why)
{
    const char *path = self->path.bytes;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail_errno(why, "cannot create %s", path);
    bool is_written =
        note_made(path, &self->created, why) &&
        (write_all(descriptor, text.at, text.length) || fail_errno(why, "cannot write %s", path));
    return (close(descriptor) == 0 || fail_errno(why, "cannot write %s", path)) && is_written;
}

static bool is_interrupted(void)
{
    sigset_t waiting;
    return sigpending(&waiting) == 0 &&
           (sigismember(&waiting, SIGINT) == 1 || sigismember(&waiting, SIGTERM) == 1);
}

/* Writes a file at a path below the root, and makes the folders that it needs. It fails if the
 * caller has blocked SIGINT or SIGTERM and one has come, so that the folder can be tidied. */
static bool PRINTF_LIKE(4, 5)
    new_folder_write(new_folder *self, span text, failure *why, const char *path_format, ...)
{
    if (is_interrupted())
        return fail(why, FAILURE_SYSTEM, "interrupted; %s is left as it was", self->root);
    char below[256];
    va_list values;
    va_start(values, path_format);
    (void)vsnprintf(below, sizeof below, path_format, values);
    va_end(values);
    self->path.length = 0;
    if (!buffer_printf(&self->path, "%s/%s", self->root, below))
        return fail_memory(why);
    return make_parent_folders(self->path.bytes, &self->created, why) && make_file(self, text, why);
}

/* Unless `is_kept`, removes all that was made. */
static void new_folder_close(new_folder *self, bool is_kept)
{
    if (!is_kept)
        remove_made(&self->created);
    buffer_free(&self->path);
    buffer_free(&self->created);
}

/* Appends `text` with `from` replaced wherever it stands. */
static void append_replacing(span text, const char *from, span value, buffer *to)
{
    for (const char *at; (at = memmem(text.at, text.length, from, strlen(from)));) {
        buffer_append(to, text.at, (size_t)(at - text.at));
        buffer_append(to, value.at, value.length);
        text = span_between(at + strlen(from), span_end(text));
    }
    buffer_append(to, text.at, text.length);
}

/* Of version 4 in its form, but the same for the same problem. */
static void append_uuid(const package_options *options, buffer *to)
{
    hash128 hash_key = {options->seed,
                        options->limits.max_n << 8 | options->subtask_count << 2 | options->style};
    hash128 bits = siphash(hash_key, options->limits.max_total_n << 32 ^ options->limits.max_cases,
                           span_of(options->name));
    buffer_printf(to, "%08" PRIx64 "-%04" PRIx64 "-4%03" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
                  bits.low >> 32, (bits.low >> 16) & 0xFFFF, bits.low & 0xFFF,
                  0x8000 | bits.high >> 50, bits.high & bits_below(48));
}

static void append_for_tex(const char *text, buffer *to)
{
    for (; *text; text++) {
        if (is_one_of(*text, "\\~^"))
            buffer_printf(to, "\\text%s{}",
                          *text == '\\'  ? "backslash"
                          : *text == '~' ? "asciitilde"
                                         : "asciicircum");
        else
            buffer_printf(to, "%s%c", is_one_of(*text, "#$%&_{}") ? "\\" : "", *text);
    }
}

static void append_seconds(uint64_t milliseconds, buffer *to)
{
    buffer_printf(to, "%" PRIu64 ".%03" PRIu64, milliseconds / 1000, milliseconds % 1000);
    while (!to->failed && to->bytes[to->length - 1] == '0')
        to->length--;
    to->length -= !to->failed && to->bytes[to->length - 1] == '.';
}

static void append_scoring(const package_options *options, buffer *to)
{
    static const char rule[] =
        "The tests are in groups. To get the points of a group, solve all of its tests.";
    bool is_tex = !options->is_statement_markdown;
    if (is_tex)
        buffer_printf(to,
                      "\\section*{Scoring}\n\n%s\n\n\\begin{tabular}{|r|r|l|}\n\\hline\n"
                      "Group & Points & Limit \\\\ \\hline\n",
                      rule);
    else
        buffer_printf(to, "## Scoring\n\n%s\n\n| Group | Points | Limit |\n|---|---|---|\n", rule);
    for (size_t i = 0; i < options->subtask_count; i++)
        buffer_printf(to,
                      is_tex ? "%zu & %" PRIu64 " & $n \\le %" PRIu64 "$ \\\\ \\hline\n"
                             : "| %zu | %" PRIu64 " | $n \\le %" PRIu64 "$ |\n",
                      i + 1, options->subtasks[i].points, options->subtasks[i].max_n);
    buffer_append_text(to, is_tex ? "\\end{tabular}\n\n" : "\n");
}

static void append_output_section(answer_style style, buffer *to)
{
    if (style == STYLE_MOVE)
        buffer_append_text(to, embedded_text("templates", "output_move.tex"));
    else
        buffer_printf(to,
                      "For each test case, print one line: \\texttt{%s} if Blue can win, and "
                      "otherwise \\texttt{%s}.\n",
                      verdict_word(style, true), verdict_word(style, false));
}

/* In MiB: what judges allow anyway, or else room for the longest line in each case. */
static uint64_t output_limit(const test_limits *limits)
{
    enum { USUAL_MIB = 8, LONGEST_LINE = sizeof "YES 9999999\r\n" };
    uint64_t cases =
        limits->max_cases < limits->max_total_n ? limits->max_cases : limits->max_total_n;
    uint64_t needed = (cases * LONGEST_LINE >> 20) + 1;
    return needed > USUAL_MIB ? needed : USUAL_MIB;
}

static bool append_number(const package_options *options, const subtask *group, span name,
                          buffer *to)
{
    uint64_t points = 0;
    for (size_t i = 0; i < options->subtask_count; i++)
        points += options->subtasks[i].points;
    static const char *const names[] = {"MAX_N",        "MAX_CASES",    "MAX_TOTAL_N", "POINTS",
                                        "MEMORY_LIMIT", "OUTPUT_LIMIT", "SEED"};
    const uint64_t values[] = {group ? group->max_n : options->limits.max_n,
                               options->limits.max_cases,
                               options->limits.max_total_n,
                               group ? group->points : points,
                               options->memory_mib,
                               output_limit(&options->limits),
                               options->seed};
    int index = span_find(name, names, COUNT_OF(names));
    if (index >= 0)
        buffer_printf(to, "%" PRIu64, values[index]);
    return index >= 0;
}

static bool append_phrase(const package_options *options, span name, buffer *to)
{
    static const char *const styles[] = {
        [STYLE_BOOL] = "STYLE_BOOL", [STYLE_YESNO] = "STYLE_YESNO", [STYLE_MOVE] = "STYLE_MOVE"};
    static const char *const names[] = {"STYLE", "STYLE_NAME", "TYPE", "GRADING", "TASK", "NOTES"};
    bool is_scored = options->subtask_count > 0;
    bool has_moves = options->style == STYLE_MOVE;
    const char *values[] = {
        styles[options->style],
        style_name(options->style),
        is_scored ? "scoring" : "pass-fail",
        is_scored ? "type: scoring\ngrading:\n  show_test_data_groups: true\n" : "",
        has_moves ? "Find a node $y$ with which Blue wins however well Red plays, or report\nthat "
                    "there is none."
                  : "Is there a node $y$ with which Blue wins however well Red plays?",
        embedded_text("templates", has_moves ? "notes_move.tex" : "notes_verdict.tex"),
    };
    int index = span_find(name, names, COUNT_OF(names));
    if (index >= 0)
        buffer_append_text(to, values[index]);
    return index >= 0;
}

static void append_author_line(const package_options *options, buffer *to)
{
    if (!options->author)
        return;
    buffer_append_text(to, options->spec == SPEC_LEGACY ? "author: " : "credits: ");
    json_append_string(to, span_of(options->author));
    buffer_append_text(to, "\n");
}

/* A string of JSON is one of YAML too. */
static void append_yaml_name(const char *name, buffer *to)
{
    bool is_plain = strchr(name, ' ') != NULL; /* one word may be true, or null */
    for (const char *at = name; *at; at++)
        is_plain &= is_letter(*at) || (*at == ' ' && at > name && at[1]);
    if (is_plain)
        buffer_append_text(to, name);
    else
        json_append_string(to, span_of(name));
}

static void append_subtask_limits(const package_options *options, buffer *to)
{
    if (options->subtask_count == 0)
        buffer_append_text(to, "MAX_N");
    for (size_t i = 0; i < options->subtask_count; i++)
        buffer_printf(to, "%s%" PRIu64, i > 0 ? ", " : "", options->subtasks[i].max_n);
}

static bool append_value(const package_options *options, const subtask *group, span name,
                         buffer *to)
{
    if (span_is(name, "UUID"))
        append_uuid(options, to);
    else if (span_is(name, "TIME_LIMIT"))
        append_seconds(options->milliseconds, to);
    else if (span_is(name, "TIME_RESOLUTION")) /* of which the limit must be a multiple */
        append_seconds(options->milliseconds % 1000 == 0 ? 1000 : options->milliseconds, to);
    else if (span_is(name, "NAME"))
        append_for_tex(options->name, to);
    else if (span_is(name, "YAML_NAME"))
        append_yaml_name(options->name, to);
    else if (span_is(name, "AUTHOR_LINE"))
        append_author_line(options, to);
    else if (span_is(name, "SUBTASK_MAX_N"))
        append_subtask_limits(options, to);
    else if (span_is(name, "OUTPUT"))
        append_output_section(options->style, to);
    else if (span_is(name, "SCORING") && options->subtask_count > 0)
        append_scoring(options, to);
    else
        return span_is(name, "SCORING") || append_number(options, group, name, to) ||
               append_phrase(options, name, to);
    return true;
}

/* Appends `text` with each @NAME@ that we know replaced by its value. With a subtask, the points
 * and the limit on n are its own. */
static void template_append(const package_options *options, const subtask *group, span text,
                            buffer *to)
{
    const char *end = span_end(text);
    for (const char *at = text.at; at < end; at++) {
        const char *closer = *at == '@' ? memchr(at + 1, '@', (size_t)(end - at - 1)) : NULL;
        if (closer && append_value(options, group, span_between(at + 1, closer), to))
            at = closer;
        else
            buffer_append(to, at, 1);
    }
}

/* Appends an embedded solution, which is written for the `move` style, in the package's style. */
static void solution_append(const package_options *options, span text, buffer *to)
{
    static const char *const prints[][3] = {
        {[STYLE_MOVE] = "printf(\"NO\\n\") : printf(\"YES %d\\n\", y)",
         [STYLE_YESNO] = "printf(\"NO\\n\") : printf(\"YES\\n\")",
         [STYLE_BOOL] = "printf(\"false\\n\") : printf(\"true\\n\")"},
        {[STYLE_MOVE] = "\"NO\" if y == x else f\"YES {y}\"",
         [STYLE_YESNO] = "\"NO\" if y == x else \"YES\"",
         [STYLE_BOOL] = "\"false\" if y == x else \"true\""},
    };
    const char *const *print = prints[!span_contains(text, prints[0][STYLE_MOVE])];
    append_replacing(text, print[STYLE_MOVE], span_of(print[options->style]), to);
}

/* Where the two specifications differ. Each pair is a template and the path that it goes to. */
typedef struct package_layout {
    const char *statement_folder;
    const char *checker;
    const char *descriptions[2][2]; /* DOMjudge has its own file for the time limit */
    const char *scoring[3][2];
    const char *group[2];
    bool has_invalid_inputs;
} package_layout;

static const package_layout layouts[] = {
    [SPEC_LEGACY] = {.statement_folder = "problem_statement",
                     .checker = "output_validators/checker/checker.c",
                     .descriptions = {{"timelimit", ".timelimit"}, {"legacy.yaml", "problem.yaml"}},
                     .scoring = {{"legacy_data.yaml", "data/testdata.yaml"},
                                 {"legacy_sample.yaml", "data/sample/testdata.yaml"},
                                 {"legacy_secret.yaml", "data/secret/testdata.yaml"}},
                     .group = {"legacy_group.yaml", "testdata.yaml"}},
    [SPEC_2025_09] = {.statement_folder = "statement",
                      .checker = "output_validator/checker.c",
                      .descriptions = {{"2025-09.yaml", "problem.yaml"}},
                      .scoring = {{"2025-09_secret.yaml", "data/secret/test_group.yaml"}},
                      .group = {"2025-09_group.yaml", "test_group.yaml"},
                      .has_invalid_inputs = true},
};

typedef struct package_writer {
    new_folder folder;
    const package_options *options;
    const package_layout *layout;
    buffer text; /* of the file at hand */
    buffer script;
} package_writer;

static void add_template(package_writer *self, const char *name, const subtask *group)
{
    template_append(self->options, group, span_of(embedded_text("templates", name)), &self->text);
}

/* Writes the text at hand, and empties it. */
static bool save(package_writer *self, const char *folder, const char *name, failure *why)
{
    span text = buffer_span(&self->text);
    self->text.length = 0;
    return self->text.failed ? fail_memory(why)
                             : new_folder_write(&self->folder, text, why, "%s%s%s", folder,
                                                *folder ? "/" : "", name);
}

static bool write_templates(package_writer *self, const char *const pairs[][2], size_t count,
                            failure *why)
{
    for (size_t i = 0; i < count && pairs[i][0]; i++) {
        add_template(self, pairs[i][0], NULL);
        if (!save(self, "", pairs[i][1], why))
            return false;
    }
    return true;
}

static bool write_test(void *context, const package_test *test, failure *why)
{
    package_writer *self = context;
    if (test->command.at)
        buffer_printf(&self->script, "%s |\n    save data/%s.in data/%s.ans\n", test->command.at,
                      test->path, test->path);
    return new_folder_write(&self->folder, test->text, why, "data/%s.in", test->path) &&
           new_folder_write(&self->folder, test->answers, why, "data/%s.ans", test->path);
}

static bool write_tests(package_writer *self, failure *why)
{
    if (!package_tests_make(self->options, write_test, self, why))
        return false;
    add_template(self, "generators_head.sh", NULL);
    buffer_append(&self->text, self->script.bytes, self->script.length);
    self->text.failed |= self->script.failed;
    if (!save(self, "generators", "secret.sh", why))
        return false;
    for (const embedded_file *file = NULL;
         self->layout->has_invalid_inputs && (file = embedded_next("invalid_input", file));)
        if (!new_folder_write(&self->folder, span_of(file->text), why, "data/invalid_input/%s",
                              file->name))
            return false;
    return true;
}

static bool write_scoring(package_writer *self, failure *why)
{
    const package_options *options = self->options;
    for (size_t i = 0; i < options->subtask_count; i++) {
        char folder[sizeof "data/" + sizeof(group_name)];
        (void)snprintf(folder, sizeof folder, "data/%s", package_group(i).text);
        add_template(self, self->layout->group[0], &options->subtasks[i]);
        if (!save(self, folder, self->layout->group[1], why))
            return false;
    }
    return options->subtask_count == 0 ||
           write_templates(self, self->layout->scoring, COUNT_OF(self->layout->scoring), why);
}

/* One that is named after a mistake of the audit starts with the audit's words. */
static bool write_solution(package_writer *self, const char *folder, const char *name,
                           const char *text, failure *why)
{
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        if (span_is((span){name, strcspn(name, ".")}, mistake_texts[which].name))
            buffer_printf(&self->text, "/* Wrong: %s. */\n", mistake_texts[which].description);
    solution_append(self->options, span_of(text), &self->text);
    return save(self, folder, name, why);
}

static bool write_solutions(package_writer *self, const char *group, const char *folder,
                            failure *why)
{
    for (const embedded_file *file = NULL; (file = embedded_next(group, file));) {
        bool is_wrong_here =
            self->options->style == STYLE_MOVE || strcmp(file->name, "any-neighbour.c") != 0;
        if (is_wrong_here && !write_solution(self, folder, file->name, file->text, why))
            return false;
    }
    return true;
}

/* The quadratic solution takes n * n / 2 steps on a path, of at least a nanosecond each. It is
 * shipped only where its verdict is sure, and `legacy` wants it apart if it earns points. */
static bool write_slow_solutions(package_writer *self, failure *why)
{
    enum { STEPS_A_MILLISECOND = 1000000, MARGIN = 3, SURELY_QUICK_N = 1000 };
    const package_options *options = self->options;
    uint64_t n = options->limits.max_n;
    bool is_too_slow = n * n / 2 >= options->milliseconds * STEPS_A_MILLISECOND * MARGIN;
    bool may_earn_points = options->spec == SPEC_LEGACY && options->subtask_count > 1;
    const char *slow = "submissions/time_limit_exceeded";
    if (is_too_slow && (!may_earn_points || options->subtasks[0].max_n <= SURELY_QUICK_N) &&
        !write_solution(self, may_earn_points ? "submissions/partially_accepted" : slow,
                        "quadratic.c", embedded_text("too_slow", "quadratic.c"), why))
        return false;
    return (is_too_slow && !may_earn_points) ||
           write_solution(self, slow, "never-ends.c", embedded_text("too_slow", "never-ends.c"),
                          why);
}

static bool write_program(package_writer *self, const char *head, const char *name,
                          const char *path, failure *why)
{
    add_template(self, head, NULL);
    buffer_printf(&self->text, "\n%s", embedded_text("programs", name));
    return save(self, "", path, why);
}

static bool write_statement(package_writer *self, failure *why)
{
    const package_options *options = self->options;
    span own = options->statement;
    if (own.at && !options->is_statement_markdown && !span_contains(own, "\\problemname"))
        template_append(options, NULL, span_of("\\problemname{@NAME@}\n\n"), &self->text);
    template_append(options, NULL,
                    own.at ? own : span_of(embedded_text("templates", "problem.en.tex")),
                    &self->text);
    return save(self, self->layout->statement_folder,
                options->is_statement_markdown ? "problem.en.md" : "problem.en.tex", why);
}

bool package_write(const char *folder, const package_options *options, failure *why)
{
    package_writer self = {.options = options, .layout = &layouts[options->spec]};
    bool is_written =
        new_folder_open(&self.folder, folder, why) && write_tests(&self, why) &&
        write_scoring(&self, why) &&
        write_program(&self, "validator_head.in", "validator.c",
                      "input_validators/validator/validator.c", why) &&
        write_program(&self, "checker_head.in", "checker.c", self.layout->checker, why) &&
        write_solutions(&self, "accepted", "submissions/accepted", why) &&
        write_solutions(&self, "wrong_answer", "submissions/wrong_answer", why) &&
        write_solutions(&self, "run_time_error", "submissions/run_time_error", why) &&
        write_slow_solutions(&self, why) && write_statement(&self, why) &&
        write_templates(&self, self.layout->descriptions, COUNT_OF(self.layout->descriptions), why);
    new_folder_close(&self.folder, is_written);
    buffer_free(&self.text);
    buffer_free(&self.script);
    return is_written;
}
