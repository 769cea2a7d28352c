#include "judge/secret_tests.h"

#include "gen/cases.h"
#include "judge/test_text.h"
#include "report/case_text.h"

enum { MAX_CASES = 10000, LEAST_MAX_TOTAL_N = 200000 };

typedef enum size_class { SINGLE, TINY, SMALL, MEDIUM, LARGEST } size_class;

/* The sizes of each class, which the package's limit on n may lower. */
static const struct {
    uint32_t least;
    uint32_t most;
} size_classes[] = {
    [SINGLE] = {1, 1},
    [TINY] = {1, 7},
    [SMALL] = {1, 19},
    [MEDIUM] = {LEAST_MAX_N, 9999},
    [LARGEST] = {MOST_MAX_N, MOST_MAX_N},
};

typedef enum wanted_region { ANY_REGION, LEFT_REGION, RIGHT_REGION, PARENT_REGION } wanted_region;

typedef struct test_plan {
    const char *name;
    uint32_t cases; /* or fewer, once the sum of n has reached its limit */
    size_class size;
    shape_kind shape;
    gen_verdict verdict;
    wanted_region largest; /* with GEN_CLOSE, wins and losses take turns in it */
    bool has_level_labels;
} test_plan;

/* Quick tests come first, so that most wrong solutions are turned away at once. */
static const test_plan plans[] = {
    {"one-node", 1, SINGLE, SHAPE_PATH, GEN_FALSE, ANY_REGION, false},
    {"tiny", 500, TINY, SHAPE_UNIFORM, GEN_BALANCED, ANY_REGION, false},
    {"small-close", 500, SMALL, SHAPE_MIXED, GEN_CLOSE, ANY_REGION, false},
    {"small-in-level-order", 500, SMALL, SHAPE_MIXED, GEN_BALANCED, ANY_REGION, true},
    {"left-wins", 6, MEDIUM, SHAPE_RANDOM, GEN_TRUE, LEFT_REGION, false},
    {"right-wins", 6, MEDIUM, SHAPE_RANDOM, GEN_TRUE, RIGHT_REGION, false},
    {"parent-wins", 6, MEDIUM, SHAPE_RANDOM, GEN_TRUE, PARENT_REGION, false},
    {"left-close", 6, MEDIUM, SHAPE_RANDOM, GEN_CLOSE, LEFT_REGION, false},
    {"right-close", 6, MEDIUM, SHAPE_RANDOM, GEN_CLOSE, RIGHT_REGION, false},
    {"parent-close", 6, MEDIUM, SHAPE_RANDOM, GEN_CLOSE, PARENT_REGION, false},
    {"medium", 20, MEDIUM, SHAPE_MIXED, GEN_BALANCED, ANY_REGION, false},
    {"most-cases", MAX_CASES, SMALL, SHAPE_MIXED, GEN_BALANCED, ANY_REGION, false},
    {"most-nodes", MAX_CASES, LARGEST, SHAPE_MIXED, GEN_CLOSE, ANY_REGION, false},
    {"random-yes", 1, LARGEST, SHAPE_RANDOM, GEN_TRUE, RIGHT_REGION, false},
    {"random-no", 1, LARGEST, SHAPE_RANDOM, GEN_FALSE, ANY_REGION, false},
    {"uniform-yes", 1, LARGEST, SHAPE_UNIFORM, GEN_TRUE, LEFT_REGION, false},
    {"uniform-no", 1, LARGEST, SHAPE_UNIFORM, GEN_FALSE, ANY_REGION, false},
    {"complete-yes", 1, LARGEST, SHAPE_COMPLETE, GEN_TRUE, ANY_REGION, false},
    {"complete-no", 1, LARGEST, SHAPE_COMPLETE, GEN_FALSE, ANY_REGION, false},
    {"path-yes", 1, LARGEST, SHAPE_PATH, GEN_TRUE, ANY_REGION, false},
    {"path-no", 1, LARGEST, SHAPE_PATH, GEN_FALSE, ANY_REGION, false},
    {"path-in-order", 1, LARGEST, SHAPE_PATH, GEN_CLOSE, ANY_REGION, true},
    {"caterpillar-yes", 1, LARGEST, SHAPE_CATERPILLAR, GEN_TRUE, ANY_REGION, false},
    {"caterpillar-no", 1, LARGEST, SHAPE_CATERPILLAR, GEN_FALSE, ANY_REGION, false},
    {"broom-yes", 1, LARGEST, SHAPE_BROOM, GEN_TRUE, ANY_REGION, false},
    {"broom-no", 1, LARGEST, SHAPE_BROOM, GEN_FALSE, ANY_REGION, false},
};
_Static_assert(COUNT_OF(plans) == SECRET_TEST_COUNT, "one plan for each test");

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t odd_at_most(uint64_t n)
{
    return (n - 1) | 1;
}

test_limits package_limits(uint64_t max_n)
{
    max_n = odd_at_most(max_n);
    return (test_limits){.max_n = max_n,
                         .max_cases = MAX_CASES,
                         .max_total_n = max_n < LEAST_MAX_TOTAL_N ? LEAST_MAX_TOTAL_N : max_n + 1};
}

const char *secret_test_name(size_t number)
{
    return plans[number].name;
}

typedef struct drawing {
    const test_plan *plan;
    gen_recipe recipe;
    uint64_t next_index;
    arena memory;
    buffer candidate; /* a test of one case */
} drawing;

/* A region below x wins only if x is above the centroid, which a uniform x hardly ever is. */
static void aim_x(const test_plan *plan, gen_case *drawn)
{
    if (plan->verdict != GEN_TRUE || plan->largest == ANY_REGION || plan->largest == PARENT_REGION)
        return;
    uint32_t above = drawn->tree.parent[tree_centroid(&drawn->tree)];
    if (above != NO_NODE)
        drawn->x = above;
}

static const case_style edges_style = {.format = FORMAT_EDGES};

/* In an edge list the left child is the one with the smaller label, and writing may change the
 * labels. So the case is written, and then read back. */
static bool has_wanted_region(drawing *self, const gen_case *drawn, bool *has, failure *why)
{
    static const treecolor_region regions[] = {[LEFT_REGION] = TREECOLOR_REGION_LEFT,
                                               [RIGHT_REGION] = TREECOLOR_REGION_RIGHT,
                                               [PARENT_REGION] = TREECOLOR_REGION_PARENT};
    buffer *text = &self->candidate;
    text->length = 0;
    if (!case_append_heading(&edges_style, 1, text) ||
        !edges_append(&drawn->tree, drawn->x, EDGES_BY_CHILD, &self->memory, text))
        return fail_memory(why);
    outcome game;
    if (!test_text_play_largest(buffer_span(text), &game, why))
        return false;
    *has = game.best_region == regions[self->plan->largest];
    return true;
}

/* Draws until a case suits the plan, as a fair share of them do at every size. */
static bool draw_case(drawing *self, uint64_t position, gen_case *drawn, failure *why)
{
    const test_plan *plan = self->plan;
    bool takes_turns = plan->verdict == GEN_CLOSE && plan->largest != ANY_REGION;
    for (bool suits = false; !suits;) {
        arena_reset(&self->memory);
        if (!gen_draw(&self->recipe, self->next_index++, &self->memory, drawn))
            return fail_memory(why);
        aim_x(plan, drawn);
        suits = !takes_turns || drawn->blue_wins == (position % 2 == 0);
        if (suits && plan->largest != ANY_REGION && !has_wanted_region(self, drawn, &suits, why))
            return false;
    }
    return true;
}

static bool draw_cases(drawing *self, const test_limits *limits, buffer *to, uint64_t *count,
                       failure *why)
{
    size_class size = self->plan->size;
    uint64_t nodes_left = limits->max_total_n;
    for (*count = 0; *count < self->plan->cases && nodes_left > 0; ++*count) {
        uint64_t most = odd_at_most(smaller(limits->max_n, nodes_left));
        self->recipe.min_nodes = (uint32_t)smaller(size_classes[size].least, most);
        self->recipe.max_nodes = (uint32_t)smaller(size_classes[size].most, most);
        self->recipe.verdict = most == 1 ? GEN_FALSE : self->plan->verdict;
        gen_case drawn;
        if (!gen_recipe_check(&self->recipe, why) || !draw_case(self, *count, &drawn, why))
            return false;
        if (!edges_append(&drawn.tree, drawn.x, EDGES_BY_CHILD, &self->memory, to))
            return fail_memory(why);
        nodes_left -= drawn.tree.n;
    }
    return true;
}

bool secret_test_draw(size_t number, const test_limits *limits, uint64_t seed, buffer *to,
                      failure *why)
{
    const test_plan *plan = &plans[number];
    drawing self = {
        .plan = plan,
        .recipe = {.seed = seed, .shape = plan->shape, .has_level_labels = plan->has_level_labels}};
    buffer cases = {0};
    uint64_t count;
    bool is_drawn = draw_cases(&self, limits, &cases, &count, why) &&
                    ((case_append_heading(&edges_style, count, to) &&
                      buffer_append(to, cases.bytes, cases.length)) ||
                     fail_memory(why));
    buffer_free(&cases);
    buffer_free(&self.candidate);
    arena_free(&self.memory);
    return is_drawn;
}
