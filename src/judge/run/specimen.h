/* A case that can be changed, and that remembers how its edges were written, since a solution may
 * fail on just that. Its labels are always 1 to n. Whatever takes an arena fails without memory. */
#ifndef JUDGE_RUN_SPECIMEN_H
#define JUDGE_RUN_SPECIMEN_H

#include "base/buffer.h"
#include "base/rng.h"
#include "parse/entries.h"
#include "parse/rules.h"

typedef struct specimen_node {
    uint32_t parent; /* an earlier node; nothing for the root, which is the first */
    uint32_t label;
    uint32_t place; /* from 1: where the edge to its parent stands; 0 for the root */
    uint8_t side;
    bool is_written_first; /* in that edge */
} specimen_node;

typedef struct specimen {
    uint32_t n;
    uint32_t x; /* the node, not its label */
    specimen_node *nodes;
} specimen;

/* Labels keep their order. Without `edges`, those go down from the root, with the parent first. */
bool specimen_of(const tree *board, uint32_t x, const written_edge *edges, arena *memory,
                 specimen *made);

void specimen_shuffle_labels(specimen *self, rng *dice);
void specimen_shuffle_edges(specimen *self, rng *dice);
bool specimen_shuffle_sides(specimen *self, rng *dice, arena *memory);

/* Drops up to `count` nodes, none of which is x, the root or a fork: the deepest ones, or with
 * `dice` any. What hung from a dropped node moves up. */
bool specimen_thin(const specimen *self, uint32_t count, rng *dice, arena *memory, specimen *made);

/* Appends it in `text`, for which it must be binary, or in `edges`, where the root gets the
 * label 1. */
bool specimen_append(const specimen *self, input_format format, arena *memory, buffer *to);

#endif
