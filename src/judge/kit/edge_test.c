#include "judge/kit/edge_test.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "judge/kit/exact.h"

static bool read_header(scanner *text, edge_case *read, failure *why)
{
    uint64_t n;
    uint64_t x;
    read->line = scanner_line(text);
    if (!expect_number(text, "n", MAX_NODES, &n, why) || !expect_space(text, why) ||
        !expect_number(text, "x", n, &x, why))
        return false;
    read->n = (uint32_t)n;
    read->x = (uint32_t)x;
    return expect_line_end(text, why);
}

/* The edges are gathered before the tree is made, so that a mere claim of n sizes nothing. */
static bool read_edges(scanner *text, buffer *gathered, edge_case *read, failure *why)
{
    gathered->length = 0;
    for (uint32_t index = 0; index < read->n - 1; index++) {
        uint64_t u;
        uint64_t v;
        if (!expect_number(text, "the label u", read->n, &u, why) || !expect_space(text, why) ||
            !expect_number(text, "the label v", read->n, &v, why) || !expect_line_end(text, why))
            return false;
        edge *added = buffer_push(gathered, sizeof *added);
        if (!added)
            return fail_memory(why);
        *added = (edge){{(uint32_t)u, (uint32_t)v}};
    }
    read->edges = (const edge *)buffer_span(gathered).at;
    return true;
}

/* Union-find with path halving. A node whose entry is 0 leads its set. */
static uint32_t leader_of(uint32_t *leaders, uint32_t node)
{
    for (; leaders[node] != 0; node = leaders[node])
        if (leaders[leaders[node]] != 0)
            leaders[node] = leaders[leaders[node]];
    return node;
}

/* Among n - 1 edges that are no tree, some edge closes a cycle. Names the first. */
static bool fail_cycle(const edge_case *read, failure *why)
{
    uint32_t *leaders = arena_take_zeroed(read->memory, (size_t)read->n + 1, sizeof *leaders);
    if (!leaders)
        return fail_memory(why);
    for (uint32_t index = 0;; index++) {
        const uint32_t *ends = read->edges[index].ends;
        uint32_t u = leader_of(leaders, ends[0]);
        uint32_t v = leader_of(leaders, ends[1]);
        if (u == v)
            return fail_rule(why, line_of_edge(read, index),
                             "the edges must form a tree, but %" PRIu32 " %" PRIu32
                             " is a loop, is a repeat or closes a cycle",
                             ends[0], ends[1]);
        leaders[u] = v;
    }
}

static bool root_edges(edge_case *read, failure *why)
{
    arena_reset(read->memory);
    if (!edge_tree_start(&read->rooted, read->n, read->memory))
        return fail_memory(why);
    for (uint32_t index = 0; index < read->n - 1; index++)
        edge_tree_add(&read->rooted, read->edges[index].ends[0], read->edges[index].ends[1]);
    return edge_tree_root(&read->rooted) || fail_cycle(read, why);
}

bool edge_test_read(FILE *test, const edge_visitor *visitor, failure *why)
{
    scanner text = {.stream = test, .name = "the test"};
    buffer gathered = {0};
    arena memory = {0};
    edge_case read = {.memory = &memory};
    uint64_t most = visitor->max_cases > 0 ? visitor->max_cases : UINT64_MAX;
    uint64_t cases = 0;
    bool is_read = expect_number(&text, "the number of cases T", most, &cases, why) &&
                   expect_line_end(&text, why);
    for (; is_read && cases > 0; cases--)
        is_read =
            read_header(&text, &read, why) &&
            (!visitor->on_size || visitor->on_size(visitor->context, read.n, read.line, why)) &&
            read_edges(&text, &gathered, &read, why) && root_edges(&read, why) &&
            visitor->on_case(visitor->context, &read, why);
    buffer_free(&gathered);
    arena_free(&memory);
    return is_read && expect_end_of_file(&text, why);
}
