/* The families of binary trees that can be drawn. */
#ifndef GEN_SHAPES_H
#define GEN_SHAPES_H

#include "base/rng.h"
#include "game/tree.h"

typedef enum shape_kind {
    SHAPE_MIXED, /* any of the others, case by case */
    SHAPE_RANDOM,
    SHAPE_UNIFORM,
    SHAPE_COMPLETE,
    SHAPE_PATH,
    SHAPE_CATERPILLAR,
    SHAPE_BROOM
} shape_kind;

enum { SHAPE_COUNT = SHAPE_BROOM + 1 };

extern const char *const shape_names[SHAPE_COUNT];

/* Fills in all but the labels of a tree from tree_reserve. `kind` is not SHAPE_MIXED. */
void shape_draw(shape_kind kind, rng *dice, tree *drawn);

/* Whether some such tree of `n` nodes has an edge with exactly `part` of them on one side. `part`
 * is below n, and is n / 2 or one more. */
bool shape_can_split(shape_kind kind, uint32_t n, uint32_t part);

/* Draws a tree with such an edge, which must be possible, in expected linear time. */
void shape_draw_split(shape_kind kind, uint32_t part, rng *dice, tree *drawn);

/* A complete tree can be split only if its size is this near to a perfect tree's, 2^h - 1. */
enum { COMPLETE_SPLIT_REACH = 3 };

#endif
