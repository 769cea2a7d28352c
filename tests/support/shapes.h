/* Trees to test with: all the small ones, and random ones of any size. */
#ifndef SUPPORT_SHAPES_H
#define SUPPORT_SHAPES_H

#include "model.h"

/* Visits each binary tree of `n` nodes, labelled 1 to n in level order, and counts them. */
size_t shapes_visit_all(size_t n, void (*visit)(model *board, void *context), void *context);

typedef enum silhouette {
    SILHOUETTE_BUSHY,
    SILHOUETTE_SPARSE,
    SILHOUETTE_COMPLETE,
    SILHOUETTE_PATH,
    SILHOUETTE_CATERPILLAR,
    SILHOUETTE_BEADS, /* long paths with bushes in between */
    SILHOUETTE_COUNT
} silhouette;

/* Labelled with 1 to n, shuffled. */
model shapes_random(dice *luck, size_t n, silhouette kind);

/* The same, of any silhouette and from 1 to `most` nodes. */
model shapes_any(dice *luck, size_t most);

void shapes_shuffle_labels(model *board, dice *luck);

#endif
