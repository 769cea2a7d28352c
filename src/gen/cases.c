#include "gen/cases.h"

#include <inttypes.h>

const char *const verdict_names[GEN_ANY + 1] = {"balanced", "true", "false", "close", "any"};

/* What one case must be like. */
typedef struct goal {
    bool is_free; /* any x will do */
    bool is_close;
    bool blue_wins;
} goal;

/* The sizes first, first + step, ...; `count` of them. */
typedef struct size_range {
    uint32_t first;
    uint32_t step;
    uint32_t count;
} size_range;

enum { SMALLEST_WIN = 3, MOST_CLOSE_SIZES = 32 * (2 * COMPLETE_SPLIT_REACH + 1) };

gen_recipe gen_recipe_default(void)
{
    return (gen_recipe){.seed = 1, .min_nodes = 3, .max_nodes = 99};
}

static goal goal_of(gen_verdict verdict, bool coin)
{
    return (goal){.is_free = verdict == GEN_ANY,
                  .is_close = verdict == GEN_CLOSE,
                  .blue_wins = verdict == GEN_TRUE ||
                               (coin && (verdict == GEN_BALANCED || verdict == GEN_CLOSE))};
}

static uint32_t close_score(uint32_t n, goal aim)
{
    return n / 2 + aim.blue_wins;
}

static bool can_meet(shape_kind kind, uint32_t n, goal aim)
{
    return !aim.is_close || n == 1 || shape_can_split(kind, n, close_score(n, aim));
}

static size_range sizes_for(const gen_recipe *recipe, goal aim)
{
    size_range sizes = {.first = recipe->min_nodes, .step = recipe->allows_even ? 1 : 2};
    if (aim.blue_wins && sizes.first < SMALLEST_WIN)
        sizes.first = SMALLEST_WIN;
    sizes.first |= !recipe->allows_even;
    if (sizes.first <= recipe->max_nodes)
        sizes.count = (recipe->max_nodes - sizes.first) / sizes.step + 1;
    return sizes;
}

static bool has_few_sizes(const gen_recipe *recipe, goal aim)
{
    return aim.is_close && recipe->shape == SHAPE_COMPLETE;
}

/* So few complete trees can be close that drawing again would take too long to find one. */
static uint32_t list_close_sizes(size_range sizes, goal aim, uint32_t found[MOST_CLOSE_SIZES])
{
    uint64_t end = sizes.first + (uint64_t)sizes.count * sizes.step;
    uint64_t n = sizes.first;
    uint32_t count = 0;
    for (uint64_t perfect = 1; n < end; perfect = 2 * perfect + 1) {
        if (n + COMPLETE_SPLIT_REACH < perfect)
            n = perfect - COMPLETE_SPLIT_REACH;
        for (; n < end && n <= perfect + COMPLETE_SPLIT_REACH; n++)
            if ((n - sizes.first) % sizes.step == 0 && can_meet(SHAPE_COMPLETE, (uint32_t)n, aim))
                found[count++] = (uint32_t)n;
    }
    return count;
}

static bool check_goal(const gen_recipe *recipe, goal aim, failure *why)
{
    uint32_t close_sizes[MOST_CLOSE_SIZES];
    size_range sizes = sizes_for(recipe, aim);
    if (sizes.count == 0)
        return fail(why, FAILURE_USAGE,
                    "blue cannot win with fewer than %d nodes; allow more, or use --verdict false",
                    SMALLEST_WIN);
    if (has_few_sizes(recipe, aim) && list_close_sizes(sizes, aim, close_sizes) == 0)
        return fail(why, FAILURE_USAGE,
                    "no complete tree of that size has a close %s; allow a size such as 63 or "
                    "1023, one less than a power of two, or use another --shape",
                    aim.blue_wins ? "win" : "loss");
    return true;
}

bool gen_recipe_check(const gen_recipe *recipe, failure *why)
{
    if (recipe->min_nodes < 1 || recipe->min_nodes > recipe->max_nodes ||
        recipe->max_nodes > GEN_MAX_NODES)
        return fail(why, FAILURE_USAGE, "a tree must have from 1 to %d nodes", GEN_MAX_NODES);
    if (sizes_for(recipe, (goal){0}).count == 0)
        return fail(why, FAILURE_USAGE,
                    "there is no odd size from %" PRIu32 " to %" PRIu32 "; add --even",
                    recipe->min_nodes, recipe->max_nodes);
    return check_goal(recipe, goal_of(recipe->verdict, true), why) &&
           check_goal(recipe, goal_of(recipe->verdict, false), why);
}

static uint32_t draw_size(const gen_recipe *recipe, goal aim, rng *dice)
{
    size_range sizes = sizes_for(recipe, aim);
    if (!has_few_sizes(recipe, aim))
        return sizes.first + sizes.step * (uint32_t)rng_below(dice, sizes.count);
    uint32_t close_sizes[MOST_CLOSE_SIZES] = {0};
    return close_sizes[rng_below(dice, list_close_sizes(sizes, aim, close_sizes))];
}

static bool draw_tree(const gen_recipe *recipe, goal aim, rng *dice, arena *memory, tree *drawn)
{
    shape_kind kind = recipe->shape;
    uint32_t n;
    do {
        if (recipe->shape == SHAPE_MIXED)
            kind = (shape_kind)(SHAPE_RANDOM + rng_below(dice, SHAPE_BROOM - SHAPE_RANDOM + 1));
        n = draw_size(recipe, aim, dice);
    } while (!can_meet(kind, n, aim));

    if (!tree_reserve(drawn, n, memory))
        return false;
    if (aim.is_close && n > 1)
        shape_draw_split(kind, close_score(n, aim), dice, drawn);
    else
        shape_draw(kind, dice, drawn);
    return true;
}

/* Writes blue's score against each node as x: the largest region around it. */
static void score_every_x(const tree *drawn, uint32_t *score)
{
    score[0] = 0;
    for (uint32_t node = 1; node < drawn->n; node++) {
        uint32_t size = drawn->size[node];
        uint32_t *above = &score[drawn->parent[node]];
        *above = size > *above ? size : *above;
        score[node] = drawn->n - size;
    }
}

static bool suits(uint32_t score, uint32_t n, goal aim)
{
    if (aim.is_close)
        return score == close_score(n, aim);
    return aim.is_free || is_winning_score(score, n) == aim.blue_wins;
}

/* Each node that suits the goal is as likely. */
static bool draw_x(goal aim, rng *dice, arena *memory, gen_case *drawn)
{
    uint32_t n = drawn->tree.n;
    uint32_t *score = arena_take(memory, n, sizeof *score);
    if (!score)
        return false;
    score_every_x(&drawn->tree, score);
    uint32_t suitable = 0;
    for (uint32_t node = 0; node < n; node++)
        suitable += suits(score[node], n, aim);

    uint32_t x = 0;
    for (uint64_t skip = rng_below(dice, suitable); !suits(score[x], n, aim) || skip-- > 0;)
        x++;
    drawn->x = x;
    drawn->blue_wins = is_winning_score(score[x], n);
    return true;
}

static bool draw_labels(bool in_level_order, rng *dice, arena *memory, tree *drawn)
{
    int64_t *labels = arena_take(memory, drawn->n, sizeof *labels);
    if (!labels)
        return false;
    for (uint32_t node = 0; node < drawn->n; node++) {
        uint64_t other = in_level_order ? node : rng_below(dice, (uint64_t)node + 1);
        if (other != node)
            labels[node] = labels[other];
        labels[other] = (int64_t)node + 1;
    }
    drawn->label = labels;
    return true;
}

/* The labels come last, so that the choice of them changes nothing else. */
bool gen_draw(const gen_recipe *recipe, uint64_t index, arena *memory, gen_case *drawn)
{
    rng pair_dice = rng_start(~recipe->seed, index / 2);
    goal aim = goal_of(recipe->verdict, rng_coin(&pair_dice) == index % 2);
    rng dice = rng_start(recipe->seed, index);
    return draw_tree(recipe, aim, &dice, memory, &drawn->tree) &&
           draw_x(aim, &dice, memory, drawn) &&
           draw_labels(recipe->has_level_labels, &dice, memory, &drawn->tree);
}
