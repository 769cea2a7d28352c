/* Which file goes where. */
#include "judge/package.h"

#include <stdio.h>

#include "audit/mistakes.h"
#include "judge/embedded_files.h"
#include "judge/new_folder.h"
#include "judge/package_tests.h"
#include "judge/package_text.h"
#include "judge/polygon.h"

/* Where the specifications differ. Each pair is a template and the path that it goes to. */
typedef struct package_layout {
    const char *statement_folder;
    const char *validator;
    const char *checkers[2];        /* Polygon keeps a copy at the top */
    const char *descriptions[2][2]; /* DOMjudge has its own file for the time limit */
    const char *scoring[3][2];
    const char *group[2];
    bool has_invalid_inputs;
} package_layout;

static const package_layout layouts[] = {
    [SPEC_LEGACY] = {.statement_folder = "problem_statement",
                     .validator = "input_validators/validator/validator.c",
                     .checkers = {"output_validators/checker/checker.c"},
                     .descriptions = {{"timelimit", ".timelimit"}, {"legacy.yaml", "problem.yaml"}},
                     .scoring = {{"legacy_data.yaml", "data/testdata.yaml"},
                                 {"legacy_sample.yaml", "data/sample/testdata.yaml"},
                                 {"legacy_secret.yaml", "data/secret/testdata.yaml"}},
                     .group = {"legacy_group.yaml", "testdata.yaml"}},
    [SPEC_2025_09] = {.statement_folder = "statement",
                      .validator = "input_validators/validator/validator.c",
                      .checkers = {"output_validator/checker.c"},
                      .descriptions = {{"2025-09.yaml", "problem.yaml"}},
                      .scoring = {{"2025-09_secret.yaml", "data/secret/test_group.yaml"}},
                      .group = {"2025-09_group.yaml", "test_group.yaml"},
                      .has_invalid_inputs = true},
    [SPEC_POLYGON] = {.validator = "files/validator.cpp",
                      .checkers = {"files/check.cpp", "check.cpp"}},
};

typedef struct package_writer {
    new_folder folder;
    const package_options *options;
    const package_layout *layout;
    polygon_index *polygon; /* NULL for Kattis's formats, where a path says what a file is */
    buffer script;
} package_writer;

static void add_template(package_writer *self, const char *name, const subtask *group)
{
    template_append(self->options, group, span_of(embedded_text("templates", name)),
                    &self->folder.text);
}

static bool write_templates(package_writer *self, const char *const pairs[][2], size_t count,
                            failure *why)
{
    for (size_t i = 0; i < count && pairs[i][0]; i++) {
        add_template(self, pairs[i][0], NULL);
        if (!new_folder_save(&self->folder, why, "%s", pairs[i][1]))
            return false;
    }
    return true;
}

static bool write_test(void *context, const package_test *test, failure *why)
{
    package_writer *self = context;
    char stem[128];
    if (self->polygon)
        (void)snprintf(stem, sizeof stem, "tests/%02zu", polygon_add_test(self->polygon, test));
    else
        (void)snprintf(stem, sizeof stem, "data/%s", test->path);
    const char *input = self->polygon ? "" : ".in";
    const char *answer = self->polygon ? ".a" : ".ans";
    if (test->command.at)
        buffer_printf(&self->script, "\n%s |\n    save %s%s %s%s\n", test->command.at, stem, input,
                      stem, answer);
    return new_folder_save(new_folder_add(&self->folder, test->text), why, "%s%s", stem, input) &&
           new_folder_save(new_folder_add(&self->folder, test->answers), why, "%s%s", stem, answer);
}

static bool write_tests(package_writer *self, failure *why)
{
    template_append(self->options, NULL, span_of(embedded_text("templates", "generators_head.sh")),
                    &self->script);
    if (!package_tests_make(self->options, write_test, self, why))
        return false;
    self->folder.text.failed |= self->script.failed;
    if (!new_folder_save(new_folder_add(&self->folder, buffer_span(&self->script)), why,
                         "generators/secret.sh"))
        return false;
    for (const embedded_file *file = NULL;
         self->layout->has_invalid_inputs && (file = embedded_next("invalid_input", file));)
        if (!new_folder_save(new_folder_add(&self->folder, span_of(file->text)), why,
                             "data/invalid_input/%s", file->name))
            return false;
    return true;
}

static bool write_scoring(package_writer *self, failure *why)
{
    const package_options *options = self->options;
    if (options->subtask_count == 0 || self->polygon)
        return true;
    for (size_t i = 0; i < options->subtask_count; i++) {
        add_template(self, self->layout->group[0], &options->subtasks[i]);
        if (!new_folder_save(&self->folder, why, "data/%s/%s", package_group(i).text,
                             self->layout->group[1]))
            return false;
    }
    return write_templates(self, self->layout->scoring, COUNT_OF(self->layout->scoring), why);
}

/* `verdict` is the name of Kattis's folder. A solution that is named after a mistake of the audit
 * starts with the audit's words. */
static bool write_solution(package_writer *self, const char *verdict, const char *name,
                           const char *text, failure *why)
{
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        if (span_is((span){name, strcspn(name, ".")}, mistake_texts[which].name))
            buffer_printf(&self->folder.text, "/* Wrong: %s. */\n",
                          mistake_texts[which].description);
    solution_append(self->options, span_of(text), &self->folder.text);
    if (!self->polygon)
        return new_folder_save(&self->folder, why, "submissions/%s/%s", verdict, name);
    polygon_add_solution(self->polygon, verdict, name);
    return new_folder_save(&self->folder, why, "solutions/%s", name);
}

static bool write_solutions(package_writer *self, const char *verdict, failure *why)
{
    for (const embedded_file *file = NULL; (file = embedded_next(verdict, file));) {
        bool is_wrong_here =
            self->options->style == STYLE_MOVE || strcmp(file->name, "any-neighbour.c") != 0;
        if (is_wrong_here && !write_solution(self, verdict, file->name, file->text, why))
            return false;
    }
    return true;
}

/* Of the quadratic solution, on a test that is full of paths of n nodes. */
static uint64_t quadratic_steps(const test_limits *limits, uint64_t n)
{
    return cases_that_fit(limits, n) * n * n / 2;
}

/* A step of the quadratic solution takes at least a nanosecond, and on a small tree less than ten.
 * It is shipped only where its verdict is sure, and `legacy` wants it apart if it earns points. */
static bool write_slow_solutions(package_writer *self, failure *why)
{
    enum { MARGIN = 3, MOST_NANOSECONDS_A_STEP = 10 };
    const package_options *options = self->options;
    const test_limits *limits = &options->limits;
    uint64_t nanoseconds = options->milliseconds * 1000000;
    bool is_too_slow = quadratic_steps(limits, limits->max_n) >= nanoseconds * MARGIN;
    bool may_earn_points = options->spec == SPEC_LEGACY && options->subtask_count > 1;
    bool is_sure =
        is_too_slow && (!may_earn_points || quadratic_steps(limits, options->subtasks[0].max_n) <=
                                                nanoseconds / MOST_NANOSECONDS_A_STEP);
    const char *slow = "time_limit_exceeded";
    if (is_sure && !write_solution(self, may_earn_points ? "partially_accepted" : slow,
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
    buffer_printf(&self->folder.text, "\n%s", embedded_text("programs", name));
    return new_folder_save(&self->folder, why, "%s", path);
}

static bool write_programs(package_writer *self, failure *why)
{
    const package_layout *paths = self->layout;
    for (size_t i = 0; i < COUNT_OF(paths->checkers) && paths->checkers[i]; i++)
        if (!write_program(self, "checker_head.in", "checker.c", paths->checkers[i], why))
            return false;
    return write_program(self, "validator_head.in", "validator.c", paths->validator, why);
}

static bool write_statement(package_writer *self, failure *why)
{
    const package_options *options = self->options;
    span own = options->statement;
    if (self->polygon)
        return polygon_write_statement(self->polygon, &self->folder, why);
    if (!own.at)
        add_template(self, "statement_head.tex", NULL);
    else if (!options->is_statement_markdown && !span_contains(own, "\\problemname"))
        template_append(options, NULL, span_of("\\problemname{@NAME@}\n\n"), &self->folder.text);
    statement_append(options, &self->folder.text);
    const char *folder = self->layout->statement_folder;
    return new_folder_save(&self->folder, why, "%s/problem.en.%s", folder,
                           options->is_statement_markdown ? "md" : "tex") &&
           (own.at || new_folder_save(new_folder_add(&self->folder, statement_figure()), why,
                                      "%s/" FIGURE_NAME, folder));
}

bool package_write(const char *folder, const package_options *options, failure *why)
{
    polygon_index index = {.options = options};
    package_writer self = {.options = options,
                           .layout = &layouts[options->spec],
                           .polygon = options->spec == SPEC_POLYGON ? &index : NULL};
    bool is_written = new_folder_open(&self.folder, folder, why) && write_tests(&self, why) &&
                      write_scoring(&self, why) && write_programs(&self, why) &&
                      write_solutions(&self, "accepted", why) &&
                      write_solutions(&self, "wrong_answer", why) &&
                      write_solutions(&self, "run_time_error", why) &&
                      write_slow_solutions(&self, why) && write_statement(&self, why) &&
                      write_templates(&self, self.layout->descriptions,
                                      COUNT_OF(self.layout->descriptions), why) &&
                      (!self.polygon || polygon_write_index(self.polygon, &self.folder, why));
    new_folder_close(&self.folder, is_written);
    polygon_index_free(&index);
    buffer_free(&self.script);
    return is_written;
}
