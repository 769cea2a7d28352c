#include "judge/package.h"

#include "audit/mistakes.h"
#include "judge/new_folder.h"
#include "judge/package_tests.h"
#include "judge/package_text.h"
#include "judge/shipped_files.h"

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
    const package_order *order;
    const package_layout *layout;
    buffer text; /* of the file at hand */
    buffer script;
} package_writer;

static void add_template(package_writer *self, const char *name, const subtask *group)
{
    template_append(self->order, group, span_of(shipped_text("templates", name)), &self->text);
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
    if (test->gen_options.at)
        buffer_printf(&self->script, "treecolor gen %s -o data/%s.in\n", test->gen_options.at,
                      test->path);
    return new_folder_write(&self->folder, test->text, why, "data/%s.in", test->path) &&
           new_folder_write(&self->folder, test->answers, why, "data/%s.ans", test->path);
}

static bool write_tests(package_writer *self, failure *why)
{
    if (!package_tests_make(self->order, write_test, self, why))
        return false;
    add_template(self, "generators_head.sh", NULL);
    buffer_append(&self->text, self->script.bytes, self->script.length);
    buffer_printf(&self->text, "treecolor judge answer --write --style %s data/secret\n",
                  style_name(self->order->style));
    self->text.failed |= self->script.failed;
    if (!save(self, "generators", "secret.sh", why))
        return false;
    for (const shipped_file *file = NULL;
         self->layout->has_invalid_inputs && (file = shipped_next("invalid_input", file));)
        if (!new_folder_write(&self->folder, span_of(file->text), why, "data/invalid_input/%s",
                              file->name))
            return false;
    return true;
}

static bool write_scoring(package_writer *self, failure *why)
{
    const package_order *order = self->order;
    for (size_t i = 0; i < order->subtask_count; i++) {
        char folder[sizeof "data/" + sizeof(group_name)];
        (void)snprintf(folder, sizeof folder, "data/%s", package_group(i).text);
        add_template(self, self->layout->group[0], &order->subtasks[i]);
        if (!save(self, folder, self->layout->group[1], why))
            return false;
    }
    return order->subtask_count == 0 ||
           write_templates(self, self->layout->scoring, COUNT_OF(self->layout->scoring), why);
}

/* One that is named after a mistake of the audit starts with the audit's words. */
static bool write_solution(package_writer *self, const char *folder, const char *name,
                           const char *text, failure *why)
{
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        if (span_is((span){name, strcspn(name, ".")}, mistake_texts[which].name))
            buffer_printf(&self->text, "/* Wrong: %s. */\n", mistake_texts[which].description);
    solution_append(self->order, span_of(text), &self->text);
    return save(self, folder, name, why);
}

static bool write_solutions(package_writer *self, const char *group, const char *folder,
                            failure *why)
{
    for (const shipped_file *file = NULL; (file = shipped_next(group, file));) {
        bool is_wrong_here =
            self->order->style == STYLE_MOVE || strcmp(file->name, "any-neighbour.c") != 0;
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
    const package_order *order = self->order;
    uint64_t n = order->limits.max_n;
    bool is_too_slow = n * n / 2 >= order->milliseconds * STEPS_A_MILLISECOND * MARGIN;
    bool may_earn_points = order->spec == SPEC_LEGACY && order->subtask_count > 1;
    const char *slow = "submissions/time_limit_exceeded";
    if (is_too_slow && (!may_earn_points || order->subtasks[0].max_n <= SURELY_QUICK_N) &&
        !write_solution(self, may_earn_points ? "submissions/partially_accepted" : slow,
                        "quadratic.c", shipped_text("too_slow", "quadratic.c"), why))
        return false;
    return (is_too_slow && !may_earn_points) ||
           write_solution(self, slow, "never-ends.c", shipped_text("too_slow", "never-ends.c"),
                          why);
}

static bool write_program(package_writer *self, const char *head, const char *name,
                          const char *path, failure *why)
{
    add_template(self, head, NULL);
    buffer_printf(&self->text, "\n%s", shipped_text("programs", name));
    return save(self, "", path, why);
}

static bool write_statement(package_writer *self, failure *why)
{
    const package_order *order = self->order;
    span own = order->statement;
    if (own.at && !order->is_statement_markdown && !span_contains(own, "\\problemname"))
        template_append(order, NULL, span_of("\\problemname{@NAME@}\n\n"), &self->text);
    template_append(order, NULL,
                    own.at ? own : span_of(shipped_text("templates", "problem.en.tex")),
                    &self->text);
    return save(self, self->layout->statement_folder,
                order->is_statement_markdown ? "problem.en.md" : "problem.en.tex", why);
}

bool package_write(const char *folder, const package_order *order, failure *why)
{
    package_writer self = {.order = order, .layout = &layouts[order->spec]};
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
