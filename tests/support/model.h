/* A plain pointer tree and the obvious answers about it. It shares no logic with the product. */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

#include "base/buffer.h"
#include "dice.h"
#include "game/tree.h"

typedef struct model_node {
    int64_t label;
    struct model_node *left;
    struct model_node *right;
    struct model_node *parent;
} model_node;

/* Functions name a node by its index in `nodes`, which are in level order. */
typedef struct model {
    model_node *nodes;
    size_t n;
} model;

/* Entries as treecolor_analyze takes them. */
typedef struct model_array {
    int64_t *labels;
    bool *present;
    size_t count;
} model_array;

/* Reads a level-order array. Without a node, or with an orphan, the tree has n = 0. */
model model_from_array(const model_array *array);
void model_free(model *self);

/* For the parts of the product that take one. It has no sides. */
tree model_as_tree(const model *board, arena *memory);

/* Arrays with no missing children at the end. A heap's length doubles with each level. */
model_array model_level_array(const model *self);
model_array model_heap_array(const model *self);
model_array model_preorder_array(const model *self);
void model_array_free(model_array *self);

/* Appends the entries, without brackets. */
void model_array_append(const model_array *self, const char *separator, const char *missing,
                        buffer *to);

typedef struct model_row {
    size_t sizes[3]; /* by treecolor_region */
    treecolor_region best_region;
    int64_t best_move; /* like best_region, means nothing when n is 1 */
    size_t blue_score;
    bool blue_wins;
} model_row;

/* Counts each region by walking it. */
model_row model_solve(const model *self, size_t x);

/* Appends the cells from `n` to `blue_wins` as the CSV has them. */
void model_row_append(const model *self, size_t x, buffer *to);

/* Counts the nodes that are strictly nearer to y than to x. */
size_t model_reply_score(const model *self, size_t x, size_t y);

typedef struct model_measures {
    size_t height;
    size_t leaves;
    size_t x_depth;
    size_t winning_moves;
    int64_t centroid;
} model_measures;

/* By brute force, in quadratic time. */
model_measures model_measure(const model *self, size_t x);

#endif
