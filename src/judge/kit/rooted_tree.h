/* The tree of one case, with the labels 1 to n and the root 1. */
#ifndef JUDGE_KIT_ROOTED_TREE_H
#define JUDGE_KIT_ROOTED_TREE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rooted_node {
    uint32_t degree;
    uint32_t link; /* the XOR of the neighbours; once rooted, the parent, or 0 for the root */
    uint32_t size; /* of the subtree */
} rooted_node;

typedef struct rooted_tree {
    uint32_t n;
    rooted_node *nodes; /* by label; the owner frees them */
} rooted_tree;

/* Replaces any earlier nodes. Returns false without memory. */
bool rooted_tree_start(rooted_tree *self, uint32_t n);

void rooted_tree_add(rooted_tree *self, uint32_t u, uint32_t v);

/* After n - 1 edges, finds the parents and sizes. Returns false if the edges are no tree. */
bool rooted_tree_finish(rooted_tree *self);

#endif
