#include "audit/mistakes.h"

#include "audit/edge_reading.h"

const mistake_text mistake_texts[MISTAKE_COUNT] = {
    {"always-true", "always answers true"},
    {"always-false", "always answers false"},
    {"ignores-left", "never looks at the left region"},
    {"ignores-right", "never looks at the right region"},
    {"ignores-parent", "never looks at the parent region"},
    {"half-is-enough", "tests largest >= n/2, rounded down"},
    {"needs-one-more", "tests largest > n/2 + 1"},
    {"counts-x-in-parent", "takes the parent region as n - left - right"},
    {"x-as-position", "takes the x-th node, not the one labelled x"},
    {"nulls-as-nodes", "reads missing children as nodes"},
    {"recursive", "overflows its stack above 1,000 levels"},
    {"quadratic", "counts each subtree anew, in over 10^9 steps"},
    {"compares-children", "says true if x's subtrees differ in size"},
    {"edges-by-child", "takes edge i to join node i + 1 to its parent"},
    {"first-is-parent", "takes an edge's first end for the parent"},
    {"second-is-parent", "takes an edge's second end for the parent"},
    {"smaller-is-parent", "takes an edge's smaller end for the parent"},
    {"parents-first", "crashes unless the edges go down from the root"},
};

mistake_set mistakes_possible(input_format format, layout reading, uint64_t largest_n,
                              uint64_t limit)
{
    bool is_array = format != FORMAT_EDGES;
    bool is_complete = is_array && reading == LAYOUT_FILLED;
    /* Each level doubles such an array, so no tree in one is too tall to recurse on. */
    bool is_heap_indexed = is_complete || (is_array && reading == LAYOUT_HEAP);

    mistake_set possible = mistake_bit(MISTAKE_COUNT) - 1;
    if (!is_array || reading != LAYOUT_LEVEL)
        possible &= ~mistake_bit(MISTAKE_NULLS_AS_NODES);
    if (is_complete) /* so right never exceeds left */
        possible &= ~mistake_bit(MISTAKE_IGNORES_RIGHT);
    if (is_complete && limit > 0 && limit < 9) /* so the centroid's subtrees are equal */
        possible &= ~mistake_bit(MISTAKE_COMPARES_CHILDREN);
    if (is_heap_indexed || (limit > 0 ? limit : largest_n) <= RECURSION_LIMIT)
        possible &= ~mistake_bit(MISTAKE_RECURSIVE);
    if (is_heap_indexed || limit < SLOW_PATH_NODES)
        possible &= ~mistake_bit(MISTAKE_QUADRATIC);
    if (is_array)
        possible &= mistake_bit(MISTAKE_EDGES_BY_CHILD) - 1;
    return possible;
}

static mistake_set caught_if(bool is_caught, mistake which)
{
    return (mistake_set)is_caught << which;
}

/* At most one region is more than half, so ignoring a region matters only if that one wins. */
static mistake_set caught_by_regions(const outcome *game)
{
    bool wins = blue_wins(game);
    uint32_t half = game->n / 2;
    return caught_if(!wins, MISTAKE_ALWAYS_TRUE) | caught_if(wins, MISTAKE_ALWAYS_FALSE) |
           caught_if(wins && game->best_region == TREECOLOR_REGION_LEFT, MISTAKE_IGNORES_LEFT) |
           caught_if(wins && game->best_region == TREECOLOR_REGION_RIGHT, MISTAKE_IGNORES_RIGHT) |
           caught_if(wins && game->best_region == TREECOLOR_REGION_PARENT, MISTAKE_IGNORES_PARENT) |
           caught_if(game->blue_score == half, MISTAKE_HALF_IS_ENOUGH) |
           caught_if(game->blue_score == half + 1, MISTAKE_NEEDS_ONE_MORE) |
           caught_if(game->parent_size == half, MISTAKE_COUNTS_X_IN_PARENT) |
           caught_if(!wins && !game->has_many_children && game->left_size != game->right_size,
                     MISTAKE_COMPARES_CHILDREN);
}

/* The verdict from two subtree sizes, which a mistake may have made larger than the tree. */
static bool wins_with_children(uint64_t left, uint64_t right, uint64_t n)
{
    uint64_t below = 1 + left + right;
    return is_winning_score(left, n) || is_winning_score(right, n) ||
           (below < n && is_winning_score(n - below, n));
}

/* Counts the entries at and below `slot`, if the children of entry i are 2i+1 and 2i+2. */
static uint64_t filled_subtree_size(uint64_t slot, uint64_t slots)
{
    uint64_t size = 0;
    for (uint64_t first = slot, width = 1; first < slots; first = 2 * first + 1, width *= 2)
        size += width < slots - first ? width : slots - first;
    return size;
}

static bool wins_when_filled(const instance *solved)
{
    uint64_t left = 2 * solved->x_slot + 1;
    return wins_with_children(filled_subtree_size(left, solved->written_slots),
                              filled_subtree_size(left + 1, solved->written_slots),
                              solved->array.shape.nodes);
}

static bool wins_at_node(const level_bits *shape, uint64_t node)
{
    outcome game;
    level_bits_regions(shape, node, &game);
    return blue_wins(&game);
}

/* Without an x-th node, the solution that looks for it has no answer. */
static bool is_position(const outcome *game)
{
    return game->x >= 1 && game->x <= game->n;
}

static exposure try_array(const instance *solved, const outcome *game, layout reading)
{
    const level_bits *shape = &solved->array.shape;
    bool wins = blue_wins(game);
    bool position_fails = !is_position(game) || wins_at_node(shape, (uint64_t)game->x - 1) != wins;
    bool filling_fails = reading == LAYOUT_LEVEL && wins_when_filled(solved) != wins;
    return (exposure){.caught = caught_if(position_fails, MISTAKE_X_AS_POSITION) |
                                caught_if(filling_fails, MISTAKE_NULLS_AS_NODES),
                      .height = level_bits_height(shape)};
}

/* An edge list has no level order until it is spelled out. Its labels are 1 to n, so there is
 * always an x-th node. */
static bool try_edges(instance *solved, const outcome *game, arena *memory, exposure *exposed)
{
    tree whole;
    uint32_t x_node;
    if (!instance_expand(solved, memory, &whole, &x_node))
        return false;
    outcome mistaken;
    edge_tree_play(&solved->edges, (uint32_t)whole.label[game->x - 1], &mistaken);
    exposed->caught = caught_if(blue_wins(&mistaken) != blue_wins(game), MISTAKE_X_AS_POSITION);
    exposed->height = tree_depth(&whole, whole.n - 1) + 1;

    _Static_assert(MISTAKE_EDGES_BY_CHILD + PARENT_GUESSES == MISTAKE_PARENTS_FIRST,
                   "one mistake for each guess");
    const written_edge *edges = instance_written_edges(solved, memory);
    for (parent_guess guess = 0; edges && guess < PARENT_GUESSES; guess++)
        exposed->caught |= caught_if(wins_by_guess(guess, edges, game, memory) != blue_wins(game),
                                     (mistake)(MISTAKE_EDGES_BY_CHILD + guess));
    if (edges)
        exposed->caught |=
            caught_if(!go_down_from_root(edges, game->n, memory), MISTAKE_PARENTS_FIRST);
    return !memory->failed;
}

/* Counting each subtree anew visits as many nodes as their sizes sum to. */
static bool is_too_slow(instance *solved, const outcome *game, uint32_t height, arena *memory)
{
    tree whole;
    uint32_t x_node;
    if ((uint64_t)game->n * height <= STEP_LIMIT ||
        !instance_expand(solved, memory, &whole, &x_node))
        return false;
    uint64_t steps = 0;
    for (uint32_t node = 0; node < whole.n; node++)
        steps += whole.size[node];
    return steps > STEP_LIMIT;
}

bool mistakes_try(instance *solved, const outcome *game, layout reading, arena *memory,
                  exposure *exposed)
{
    if (solved->kind != INSTANCE_EDGES)
        *exposed = try_array(solved, game, reading);
    else if (!try_edges(solved, game, memory, exposed))
        return false;
    exposed->caught |=
        caught_by_regions(game) | caught_if(exposed->height > RECURSION_LIMIT, MISTAKE_RECURSIVE) |
        caught_if(is_too_slow(solved, game, exposed->height, memory), MISTAKE_QUADRATIC);
    return !memory->failed;
}
