/* A test in the `edges` format: a line T, then for each case a line "n x" and n - 1 lines "u v". */
#ifndef JUDGE_KIT_EDGE_TEST_H
#define JUDGE_KIT_EDGE_TEST_H

#include <stdio.h>

#include "base/failure.h"
#include "game/edge_tree.h"

typedef struct edge {
    uint32_t ends[2];
} edge;

typedef struct edge_case {
    uint32_t n;
    uint32_t x;
    uint64_t line;     /* of "n x" */
    const edge *edges; /* as written */
    edge_tree rooted;
    arena *memory; /* lasts for this case */
} edge_case;

static inline uint64_t line_of_edge(const edge_case *read, uint32_t index)
{
    return read->line + 1 + index;
}

typedef struct edge_visitor {
    void *context;
    uint64_t max_cases;                                                      /* 0 for no limit */
    bool (*on_size)(void *context, uint64_t n, uint64_t line, failure *why); /* optional */
    bool (*on_case)(void *context, const edge_case *read, failure *why);
} edge_visitor;

/* Reads the bytes exactly, and fails as exact.h says. Takes any n and any degree: what else a test
 * must obey is for the visitor. */
bool edge_test_read(FILE *test, const edge_visitor *visitor, failure *why);

#endif
