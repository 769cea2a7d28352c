#include "judge/package_tests.h"

#include <inttypes.h>

#include "audit/mistakes.h"
#include "base/buffer.h"
#include "base/number.h"
#include "batch/pipeline.h"
#include "gen/cases.h"
#include "io/gzip/framing.h"
#include "judge/answering.h"
#include "judge/embedded_files.h"
#include "judge/kit/style.h"
#include "judge/kit/validator.h"
#include "report/case_text.h"

/* What solving a test in memory shows. Set the first two; `answers` is appended to. */
typedef struct test_analysis {
    answer_style style;
    bool tries_mistakes;
    buffer answers;
    mistake_set caught;
    test_limits reached; /* the least under which it is valid */
} test_analysis;

/* The run has one thread, so this may write to the analysis. */
static bool try_mistakes(void *context, instance *solved, result *row, inspection memory)
{
    test_analysis *analysis = context;
    mistake_results mistakes = {0};
    bool is_tried = !analysis->tries_mistakes ||
                    mistakes_try(solved, &row->game, LAYOUT_LEVEL, memory.scratch, &mistakes);
    analysis->caught |= mistakes.caught;
    return is_tried;
}

static bool take_cases(void *context, const section *place, failure *why)
{
    test_analysis *analysis = context;
    for (const result *row = place->results; row < place->results + place->count; row++) {
        if (row->status != TREECOLOR_STATUS_OK)
            return fail(why, FAILURE_SYSTEM, "a test is not valid: %.*s", (int)row->cause.length,
                        row->cause.at);
        analysis->reached.max_n =
            row->game.n > analysis->reached.max_n ? row->game.n : analysis->reached.max_n;
        analysis->reached.max_cases++;
        analysis->reached.max_total_n += row->game.n;
        if (!answer_line_append(analysis->style, &row->game, &analysis->answers))
            return fail_memory(why);
    }
    return true;
}

static bool analyse_test(span test, test_analysis *analysis, failure *why)
{
    settings options = settings_default();
    options.threads = 1;
    analysis->caught = 0;
    analysis->reached = (test_limits){0};
    return pipeline_run_bytes(
        &options, test,
        &(consumer){.context = analysis, .inspect = try_mistakes, .take = take_cases}, why);
}

typedef enum size_class {
    SINGLE,
    TINY,
    SMALL,
    MEDIUM,
    LARGEST,          /* as many of the largest size as fit */
    MOST_CASES,       /* as many as a test may have */
    MOST_NODES_IN_ALL /* of one size, with a sum as near to its limit as can be */
} size_class;

/* Natural order is labels in level order and edges by child, as people write by hand. */
typedef enum test_order { SHUFFLED, NATURAL } test_order;

/* A change to what `gen` writes, which has no option for it. */
typedef enum test_edit { UNEDITED, X_AT_ROOT, SWAP_ENDS } test_edit;

/* The names of the shell functions that do the same, in generators_head.sh. */
static const char *const edit_commands[] = {
    [UNEDITED] = "", [X_AT_ROOT] = " | x_at_root", [SWAP_ENDS] = " | swap_ends"};

typedef struct test_plan {
    const char *name;
    size_class size;
    shape_kind shape;
    gen_verdict verdict;
    test_order order;
    test_edit edit;
    mistake_set catches; /* all of which a single case of 5 nodes can catch */
} test_plan;

/* Quick tests come first, so that most wrong solutions are turned away at once. BALANCED and CLOSE
 * give one win in each pair of cases, so other tests must show that this is no rule.
 *
 * A union-find with neither ranks nor compression is quadratic on a complete tree in natural order
 * if it hangs the first end's set below the second's; with the ends swapped, so is the other. */
static const test_plan plans[] = {
    {"one-node", SINGLE, SHAPE_PATH, GEN_FALSE, .order = SHUFFLED},
    {"tiny", TINY, SHAPE_UNIFORM, GEN_ANY,
     .catches = CATCHES(EDGES_BY_CHILD) | CATCHES(PARENTS_FIRST)},
    {"small-close", SMALL, SHAPE_MIXED, GEN_CLOSE, .catches = CATCHES(NEEDS_ONE_MORE)},
    {"small-yes", SMALL, SHAPE_MIXED, GEN_TRUE, .catches = CATCHES(FIRST_IS_PARENT)},
    {"small-no", SMALL, SHAPE_MIXED, GEN_FALSE, .catches = CATCHES(SECOND_IS_PARENT)},
    {"small-in-order", SMALL, SHAPE_MIXED, GEN_BALANCED, .order = NATURAL},
    {"medium", MEDIUM, SHAPE_MIXED, GEN_BALANCED, .catches = CATCHES(SMALLER_IS_PARENT)},
    {"medium-close", MEDIUM, SHAPE_RANDOM, GEN_CLOSE, .catches = CATCHES(COMPARES_CHILDREN)},
    {"medium-no", MEDIUM, SHAPE_UNIFORM, GEN_FALSE, .order = SHUFFLED},
    {"most-cases", MOST_CASES, SHAPE_MIXED, GEN_BALANCED, .order = SHUFFLED},
    {"most-nodes", MOST_NODES_IN_ALL, SHAPE_MIXED, GEN_CLOSE, .order = SHUFFLED},
    {"left-by-one", LARGEST, SHAPE_UNIFORM, GEN_CLOSE, .catches = CATCHES(IGNORES_LEFT)},
    {"right-by-one", LARGEST, SHAPE_RANDOM, GEN_CLOSE, .catches = CATCHES(IGNORES_RIGHT)},
    {"parent-by-one", LARGEST, SHAPE_RANDOM, GEN_CLOSE, .catches = CATCHES(IGNORES_PARENT)},
    {"lost-by-one", LARGEST, SHAPE_UNIFORM, GEN_CLOSE,
     .catches = CATCHES(COUNTS_X_IN_PARENT) | CATCHES(HALF_IS_ENOUGH)},
    {"root-yes", LARGEST, SHAPE_PATH, GEN_ANY, .edit = X_AT_ROOT},
    {"root-close", LARGEST, SHAPE_RANDOM, GEN_CLOSE, .edit = X_AT_ROOT,
     .catches = CATCHES(ALWAYS_TRUE)},
    {"random-yes", LARGEST, SHAPE_RANDOM, GEN_TRUE, .order = SHUFFLED},
    {"random-no", LARGEST, SHAPE_RANDOM, GEN_FALSE, .catches = CATCHES(X_AS_POSITION)},
    {"random-in-order", LARGEST, SHAPE_RANDOM, GEN_BALANCED, .order = NATURAL},
    {"uniform-in-order", LARGEST, SHAPE_UNIFORM, GEN_BALANCED, .order = NATURAL},
    {"complete-yes", LARGEST, SHAPE_COMPLETE, GEN_TRUE, .order = SHUFFLED},
    {"complete-no", LARGEST, SHAPE_COMPLETE, GEN_FALSE, .order = SHUFFLED},
    {"complete-in-order", LARGEST, SHAPE_COMPLETE, GEN_TRUE, .order = NATURAL},
    {"complete-child-first", LARGEST, SHAPE_COMPLETE, GEN_TRUE, NATURAL, .edit = SWAP_ENDS},
    {"path-yes", LARGEST, SHAPE_PATH, GEN_TRUE, .order = SHUFFLED},
    {"path-no", LARGEST, SHAPE_PATH, GEN_FALSE, .order = SHUFFLED},
    {"path-in-order", LARGEST, SHAPE_PATH, GEN_CLOSE, .order = NATURAL},
    {"caterpillar-yes", LARGEST, SHAPE_CATERPILLAR, GEN_TRUE, .order = SHUFFLED},
    {"caterpillar-no", LARGEST, SHAPE_CATERPILLAR, GEN_FALSE, .order = SHUFFLED},
    {"caterpillar-in-order", LARGEST, SHAPE_CATERPILLAR, GEN_BALANCED, .order = NATURAL},
    {"broom-yes", LARGEST, SHAPE_BROOM, GEN_TRUE, .order = SHUFFLED},
    {"broom-no", LARGEST, SHAPE_BROOM, GEN_FALSE, .order = SHUFFLED},
    {"broom-in-order", LARGEST, SHAPE_BROOM, GEN_BALANCED, .order = NATURAL},
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

test_limits package_limits(uint64_t max_n, uint64_t max_cases, uint64_t max_total_n)
{
    max_n = odd_at_most(max_n);
    return (test_limits){.max_n = max_n,
                         .max_cases = max_cases,
                         .max_total_n = max_n < max_total_n ? max_total_n : max_n + 1};
}

group_name package_group(size_t number)
{
    group_name name;
    (void)snprintf(name.text, sizeof name.text, "secret/group%02u", (unsigned)number + 1);
    return name;
}

uint64_t cases_that_fit(const test_limits *limits, uint64_t n)
{
    return smaller(limits->max_cases, limits->max_total_n / odd_at_most(n));
}

static uint64_t size_for_largest_sum(const test_limits *limits)
{
    uint64_t best = limits->max_n;
    for (uint64_t n = best; n >= LEAST_MAX_N; n -= 2)
        if (n * cases_that_fit(limits, n) > best * cases_that_fit(limits, best))
            best = n;
    return best;
}

/* Sets the sizes, and returns the number of cases. */
static uint64_t fit_to_limits(const test_plan *plan, const test_limits *limits, gen_params *params)
{
    static const struct {
        uint64_t least_n, most_n, cases; /* or fewer, if the limits want it */
    } usual[] = {[SINGLE] = {1, 1, 1},
                 [TINY] = {1, 7, 500},
                 [SMALL] = {1, 19, 500},
                 [MEDIUM] = {LEAST_MAX_N, 9999, 20},
                 [LARGEST] = {MOST_MAX_N, MOST_MAX_N, NO_LIMIT},
                 [MOST_CASES] = {1, 19, NO_LIMIT},
                 [MOST_NODES_IN_ALL] = {MOST_MAX_N, MOST_MAX_N, NO_LIMIT}};
    uint64_t most = smaller(usual[plan->size].most_n, limits->max_n);
    if (plan->size == MOST_CASES)
        most = smaller(most, odd_at_most(limits->max_total_n / cases_that_fit(limits, 1)));
    if (plan->size == MOST_NODES_IN_ALL)
        most = size_for_largest_sum(limits);
    params->min_nodes = (uint32_t)smaller(usual[plan->size].least_n, most);
    params->max_nodes = (uint32_t)most;
    params->verdict = most == 1 ? GEN_FALSE : plan->verdict;
    return smaller(usual[plan->size].cases, cases_that_fit(limits, most));
}

typedef struct test_maker {
    const package_options *options;
    bool (*take)(void *context, const package_test *test, failure *why);
    void *context;
    rng seeds;
    size_t group;
    buffer checksums; /* of the tests so far */
    buffer text;
    test_analysis analysis;
    arena memory;
} test_maker;

/* Edits the case that the text ends with, which begins at `start`. No line grows. */
static void edit_case(test_edit edit, size_t start, buffer *text)
{
    char *end = text->bytes + text->length;
    char *line = text->bytes + start;
    char *edges = (char *)memchr(line, '\n', (size_t)(end - line)) + 1;
    if (edit == X_AT_ROOT) {
        char *x = (char *)memchr(line, ' ', (size_t)(edges - line)) + 1;
        *x = '1';
        memmove(x + 1, edges - 1, (size_t)(end - edges) + 1);
        text->length -= (size_t)(edges - x) - 2;
    }
    for (line = edges; edit == SWAP_ENDS && line < end; line++) {
        uint64_t u = 0;
        uint64_t v = 0;
        read_digits(read_digits(line, end, &u) + 1, end, &v);
        char swapped[2 * NUMBER_ROOM];
        char *at = write_unsigned(swapped, v);
        *at = ' ';
        size_t length = (size_t)(write_unsigned(at + 1, u) - swapped);
        memcpy(line, swapped, length);
        line += length;
    }
}

static bool draw_test(test_maker *self, const test_plan *plan, const gen_params *params,
                      uint64_t count, failure *why)
{
    const case_style *style =
        &(case_style){.format = FORMAT_EDGES,
                      .edge_order = plan->order == NATURAL ? EDGES_BY_CHILD : EDGES_SHUFFLED};
    self->text.length = self->analysis.answers.length = 0;
    bool is_drawn = case_append_heading(style, count, &self->text);
    for (uint64_t index = 0; index < count && is_drawn; index++) {
        gen_case drawn;
        size_t start = self->text.length;
        arena_reset(&self->memory);
        is_drawn = gen_draw(params, index, &self->memory, &drawn) &&
                   case_append(style, &(written_case){.tree = &drawn.tree, .x_node = drawn.x},
                               &self->memory, &self->text);
        if (is_drawn)
            edit_case(plan->edit, start, &self->text);
    }
    return is_drawn ? analyse_test(buffer_span(&self->text), &self->analysis, why)
                    : fail_memory(why);
}

/* Judges warn of equal tests, and under a small limit on n they are likely. */
static bool seems_repeated(const test_maker *self, span test)
{
    uint32_t sum = crc_of(test);
    return self->checksums.length > 0 &&
           memmem(self->checksums.bytes, self->checksums.length, &sum, sizeof sum);
}

static bool hand_over(test_maker *self, span path, span text, span command, failure *why)
{
    uint32_t sum = crc_of(text);
    if (self->memory.failed || !buffer_append(&self->checksums, &sum, sizeof sum))
        return fail_memory(why);
    return self->take(
        self->context,
        &(package_test){path.at, text, buffer_span(&self->analysis.answers), command, self->group},
        why);
}

/* A test that cannot differ from all before it is left out. */
static bool make_secret_test(test_maker *self, const char *group, const test_limits *limits,
                             size_t number, failure *why)
{
    enum { DRAWS_FOR_VARIETY = 100, MOST_DRAWS = 10000 };
    const test_plan *plan = &plans[number];
    gen_params params = {.shape = plan->shape, .has_level_labels = plan->order == NATURAL};
    uint64_t count = fit_to_limits(plan, limits, &params);
    self->analysis.tries_mistakes = plan->catches != 0;
    bool suits = false;
    for (int draws = 0; !suits && draws < (plan->catches ? MOST_DRAWS : DRAWS_FOR_VARIETY);
         draws++) {
        params.seed = rng_next(&self->seeds);
        if (plan->size == SINGLE) /* which can differ only in its number of cases */
            count = smaller((uint64_t)draws + 1, cases_that_fit(limits, 1));
        if (!gen_params_check(&params, why) || !draw_test(self, plan, &params, count, why))
            return false;
        suits = (self->analysis.caught & plan->catches) == plan->catches &&
                !seems_repeated(self, buffer_span(&self->text));
    }
    if (!suits)
        return !plan->catches ||
               fail(why, FAILURE_USAGE, "no test '%s' was found within these limits", plan->name);
    span command = arena_printf(&self->memory,
                                "treecolor gen --format edges --count %" PRIu64 " --nodes %" PRIu32
                                "..%" PRIu32 " --shape %s --verdict %s %s --seed %" PRIu64 "%s",
                                count, params.min_nodes, params.max_nodes,
                                shape_names[params.shape], verdict_names[params.verdict],
                                plan->order == NATURAL ? "--labels level" : "--edge-order shuffled",
                                params.seed, edit_commands[plan->edit]);
    return hand_over(self,
                     arena_printf(&self->memory, "%s/%02zu-%s", group, number + 1, plan->name),
                     buffer_span(&self->text), command, why);
}

/* Makes the samples of a group that are within the limits. */
static bool make_samples(test_maker *self, const char *group, bool *has_first, failure *why)
{
    const test_limits *limits = &self->options->limits;
    const test_limits *reached = &self->analysis.reached;
    for (const embedded_file *file = NULL; (file = embedded_next(group, file));) {
        self->analysis.answers.length = 0;
        if (!analyse_test(span_of(file->text), &self->analysis, why))
            return false;
        if (reached->max_n > limits->max_n || reached->max_cases > limits->max_cases ||
            reached->max_total_n > limits->max_total_n)
            continue;
        *has_first |= *file->name == '1';
        if (!hand_over(self, arena_printf(&self->memory, "sample/%c", *file->name),
                       span_of(file->text), (span){0}, why))
            return false;
    }
    return true;
}

static bool make_group(test_maker *self, const char *group, uint64_t max_n, failure *why)
{
    test_limits limits = self->options->limits;
    limits.max_n = max_n;
    self->group++;
    for (size_t number = 0; number < COUNT_OF(plans); number++)
        if (!make_secret_test(self, group, &limits, number, why))
            return false;
    return true;
}

bool package_tests_make(const package_options *options,
                        bool (*take)(void *, const package_test *, failure *), void *context,
                        failure *why)
{
    test_maker self = {options, take, context, rng_start(options->seed, options->limits.max_n),
                       .analysis.style = options->style};
    bool has_first = false; /* of which the statement speaks */
    bool is_made = make_samples(&self, "sample", &has_first, why) &&
                   (has_first || make_samples(&self, "small_sample", &has_first, why));
    if (is_made && options->subtask_count == 0)
        is_made = make_group(&self, "secret", options->limits.max_n, why);
    for (size_t i = 0; is_made && i < options->subtask_count; i++)
        is_made = make_group(&self, package_group(i).text, options->subtasks[i].max_n, why);
    buffer_free(&self.checksums);
    buffer_free(&self.text);
    buffer_free(&self.analysis.answers);
    arena_free(&self.memory);
    return is_made;
}
