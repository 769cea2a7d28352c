#include "judge/package_tests.h"

#include <inttypes.h>

#include "audit/mistakes.h"
#include "base/buffer.h"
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
    LARGEST,
    MOST_CASES,       /* as many as a test may have */
    MOST_NODES_IN_ALL /* of one size, with a sum as near to its limit as can be */
} size_class;

typedef struct test_plan {
    const char *name;
    uint32_t cases; /* or fewer, if the limits want it */
    size_class size;
    shape_kind shape;
    gen_verdict verdict;
    mistake_set catches; /* all of which a single case of 5 nodes can catch */
    bool is_in_order;    /* labels in level order and edges by child, as people write by hand */
} test_plan;

/* Quick tests come first, so that most wrong solutions are turned away at once. BALANCED and CLOSE
 * give one win in each pair of cases, so other tests must show that this is no rule. */
static const test_plan plans[] = {
    {"one-node", 1, SINGLE, SHAPE_PATH, GEN_FALSE, 0, false},
    {"tiny", 500, TINY, SHAPE_UNIFORM, GEN_ANY, CATCHES(EDGES_BY_CHILD) | CATCHES(PARENTS_FIRST),
     false},
    {"small-close", 500, SMALL, SHAPE_MIXED, GEN_CLOSE, CATCHES(NEEDS_ONE_MORE), false},
    {"small-yes", 500, SMALL, SHAPE_MIXED, GEN_TRUE, CATCHES(FIRST_IS_PARENT), false},
    {"small-no", 500, SMALL, SHAPE_MIXED, GEN_FALSE, CATCHES(SECOND_IS_PARENT), false},
    {"small-in-order", 500, SMALL, SHAPE_MIXED, GEN_BALANCED, 0, true},
    {"medium", 20, MEDIUM, SHAPE_MIXED, GEN_BALANCED, CATCHES(SMALLER_IS_PARENT), false},
    {"medium-close", 20, MEDIUM, SHAPE_RANDOM, GEN_CLOSE, CATCHES(COMPARES_CHILDREN), false},
    {"medium-no", 20, MEDIUM, SHAPE_UNIFORM, GEN_FALSE, 0, false},
    {"most-cases", 0, MOST_CASES, SHAPE_MIXED, GEN_BALANCED, 0, false},
    {"most-nodes", 0, MOST_NODES_IN_ALL, SHAPE_MIXED, GEN_CLOSE, 0, false},
    {"left-by-one", 1, LARGEST, SHAPE_UNIFORM, GEN_CLOSE, CATCHES(IGNORES_LEFT), false},
    {"right-by-one", 1, LARGEST, SHAPE_RANDOM, GEN_CLOSE, CATCHES(IGNORES_RIGHT), false},
    {"parent-by-one", 1, LARGEST, SHAPE_RANDOM, GEN_CLOSE, CATCHES(IGNORES_PARENT), false},
    {"lost-by-one", 1, LARGEST, SHAPE_UNIFORM, GEN_CLOSE,
     CATCHES(COUNTS_X_IN_PARENT) | CATCHES(HALF_IS_ENOUGH), false},
    {"random-yes", 1, LARGEST, SHAPE_RANDOM, GEN_TRUE, 0, false},
    {"random-no", 1, LARGEST, SHAPE_RANDOM, GEN_FALSE, CATCHES(X_AS_POSITION), false},
    {"complete-yes", 1, LARGEST, SHAPE_COMPLETE, GEN_TRUE, 0, false},
    {"complete-no", 1, LARGEST, SHAPE_COMPLETE, GEN_FALSE, 0, false},
    {"path-yes", 1, LARGEST, SHAPE_PATH, GEN_TRUE, 0, false},
    {"path-no", 1, LARGEST, SHAPE_PATH, GEN_FALSE, 0, false},
    {"path-in-order", 1, LARGEST, SHAPE_PATH, GEN_CLOSE, 0, true},
    {"caterpillar-yes", 1, LARGEST, SHAPE_CATERPILLAR, GEN_TRUE, 0, false},
    {"caterpillar-no", 1, LARGEST, SHAPE_CATERPILLAR, GEN_FALSE, 0, false},
    {"broom-yes", 1, LARGEST, SHAPE_BROOM, GEN_TRUE, 0, false},
    {"broom-no", 1, LARGEST, SHAPE_BROOM, GEN_FALSE, 0, false},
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

static uint64_t cases_that_fit(const test_limits *limits, uint64_t n)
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
    static const uint64_t usual_sizes[][2] = {[SINGLE] = {1, 1},
                                              [TINY] = {1, 7},
                                              [SMALL] = {1, 19},
                                              [MEDIUM] = {LEAST_MAX_N, 9999},
                                              [LARGEST] = {MOST_MAX_N, MOST_MAX_N},
                                              [MOST_CASES] = {1, 19},
                                              [MOST_NODES_IN_ALL] = {MOST_MAX_N, MOST_MAX_N}};
    uint64_t most = smaller(usual_sizes[plan->size][1], limits->max_n);
    if (plan->size == MOST_CASES)
        most = smaller(most, odd_at_most(limits->max_total_n / cases_that_fit(limits, 1)));
    if (plan->size == MOST_NODES_IN_ALL)
        most = size_for_largest_sum(limits);
    params->min_nodes = (uint32_t)smaller(usual_sizes[plan->size][0], most);
    params->max_nodes = (uint32_t)most;
    params->verdict = most == 1 ? GEN_FALSE : plan->verdict;
    return smaller(plan->cases > 0 ? plan->cases : UINT64_MAX, cases_that_fit(limits, most));
}

typedef struct test_maker {
    const package_options *options;
    bool (*take)(void *context, const package_test *test, failure *why);
    void *context;
    rng seeds;
    buffer checksums; /* of the tests so far */
    buffer text;
    test_analysis analysis;
    arena memory;
} test_maker;

static bool draw_test(test_maker *self, const gen_params *params, const case_style *style,
                      uint64_t count, failure *why)
{
    self->text.length = self->analysis.answers.length = 0;
    bool is_drawn = case_append_heading(style, count, &self->text);
    for (uint64_t index = 0; index < count && is_drawn; index++) {
        gen_case drawn;
        arena_reset(&self->memory);
        is_drawn = gen_draw(params, index, &self->memory, &drawn) &&
                   case_append(style, &(written_case){.tree = &drawn.tree, .x_node = drawn.x},
                               &self->memory, &self->text);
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

static bool hand_over(test_maker *self, span path, span text, span gen_options, failure *why)
{
    uint32_t sum = crc_of(text);
    if (self->memory.failed || !buffer_append(&self->checksums, &sum, sizeof sum))
        return fail_memory(why);
    return self->take(
        self->context,
        &(package_test){path.at, text, buffer_span(&self->analysis.answers), gen_options}, why);
}

/* A test that cannot differ from all before it is left out. */
static bool make_secret_test(test_maker *self, const char *group, const test_limits *limits,
                             size_t number, failure *why)
{
    enum { DRAWS_FOR_VARIETY = 100, MOST_DRAWS = 10000 };
    const test_plan *plan = &plans[number];
    gen_params params = {.shape = plan->shape, .has_level_labels = plan->is_in_order};
    case_style style = {.format = FORMAT_EDGES,
                        .edge_order = plan->is_in_order ? EDGES_BY_CHILD : EDGES_SHUFFLED};
    uint64_t count = fit_to_limits(plan, limits, &params);
    self->analysis.tries_mistakes = plan->catches != 0;
    bool suits = false;
    for (int draws = 0; !suits && draws < (plan->catches ? MOST_DRAWS : DRAWS_FOR_VARIETY);
         draws++) {
        params.seed = rng_next(&self->seeds) >> 32;
        if (plan->size == SINGLE) /* which can differ only in its number of cases */
            count = smaller((uint64_t)draws + 1, cases_that_fit(limits, 1));
        if (!gen_params_check(&params, why) || !draw_test(self, &params, &style, count, why))
            return false;
        suits = (self->analysis.caught & plan->catches) == plan->catches &&
                !seems_repeated(self, buffer_span(&self->text));
    }
    if (!suits)
        return !plan->catches ||
               fail(why, FAILURE_USAGE, "no test '%s' was found within these limits", plan->name);
    span options =
        arena_printf(&self->memory,
                     "--format edges --count %" PRIu64 " --nodes %" PRIu32 "..%" PRIu32
                     " --shape %s --verdict %s %s --seed %" PRIu64,
                     count, params.min_nodes, params.max_nodes, shape_names[params.shape],
                     verdict_names[params.verdict],
                     plan->is_in_order ? "--labels level" : "--edge-order shuffled", params.seed);
    return hand_over(self,
                     arena_printf(&self->memory, "%s/%02zu-%s", group, number + 1, plan->name),
                     buffer_span(&self->text), options, why);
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
