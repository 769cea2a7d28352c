/* A tree of any degree, built from its edges. Labels are 1 to n, and node 1 is the root. */
#ifndef GAME_EDGE_TREE_H
#define GAME_EDGE_TREE_H

#include "base/arena.h"
#include "game/tree.h"

/* No lists of neighbours: once a node has a single one left, their XOR is that one. */
typedef struct edge_node {
    uint32_t degree;
    uint32_t link;  /* the XOR of the neighbours; once rooted, the parent, or 0 for the root */
    uint32_t below; /* its descendants, and not its size, so that a node starts zeroed */
} edge_node;

typedef struct edge_tree {
    uint32_t n;
    edge_node *nodes; /* by label */
    uint32_t *queue;
} edge_tree;

bool edge_tree_start(edge_tree *self, uint32_t n, arena *memory);

/* Both ends must be from 1 to n. */
static inline void edge_tree_add(edge_tree *self, uint32_t u, uint32_t v)
{
    self->nodes[u].degree++;
    self->nodes[u].link ^= v;
    self->nodes[v].degree++;
    self->nodes[v].link ^= u;
}

/* After n - 1 edges, finds the parents and sizes. Returns false if the edges are no tree. */
bool edge_tree_root(edge_tree *self);

void edge_tree_play(const edge_tree *self, uint32_t x, outcome *game);

/* Whether no node has more than two children. Without memory, `scratch` has failed. */
bool edge_tree_is_binary(const edge_tree *self, arena *scratch);

/* Renumbers into level order, with each node's children ordered by label. */
bool edge_tree_expand(const edge_tree *self, tree *expanded, arena *memory);

#endif
