/* A tree with every node spelled out, for what the bits of level_bits.h cannot tell.
 *
 * Nodes are numbered in level order: the root is 0, a parent comes before its children, and the
 * children of a node are consecutive. So every question is a loop, forwards or backwards. */
#ifndef GAME_TREE_H
#define GAME_TREE_H

#include "base/arena.h"
#include "game/level_bits.h"

#define NO_NODE UINT32_MAX

/* Only a tree from an edge list has children after the right one. */
typedef enum tree_side { SIDE_LEFT, SIDE_RIGHT, SIDE_FURTHER } tree_side;

typedef struct tree {
    uint32_t n;
    const int64_t *label;
    uint32_t *parent; /* NO_NODE for the root */
    uint32_t *size;   /* of the subtree */
    uint8_t *side;    /* the tree_side on which a node hangs */
} tree;

/* Makes room for `n` nodes. The caller sets the labels, parents and sides, then sums the sizes. */
bool tree_reserve(tree *self, uint32_t n, arena *memory);
void tree_sum_sizes(tree *self);

/* `labels` has one for each node, and must last as long as the tree. */
bool tree_from_level_bits(tree *self, const level_bits *shape, const int64_t *labels,
                          arena *memory);

/* Counts the labels equal to `wanted`, up to two; *first is the index of the first. */
unsigned find_label(const int64_t *labels, uint32_t count, int64_t wanted, uint32_t *first);

/* The index of the first label that is repeated or not from 1 to `count`; or else `count`, as also
 * when `scratch` fails. */
uint32_t find_stray_label(const int64_t *labels, uint32_t count, arena *scratch);

uint32_t tree_depth(const tree *self, uint32_t node);

/* The node whose largest region is smallest; of two, the one with the smaller label. */
uint32_t tree_centroid(const tree *self);

/* Blue's score when red starts on node `x` and blue on another node `y`. */
uint32_t tree_reply_score(const tree *self, uint32_t x, uint32_t y);

/* Takes linear time. Returns false without memory. */
bool tree_measure(const tree *self, uint32_t x, arena *memory, tree_measures *measures);

#endif
