#ifndef REPORT_EDGE_TEXT_H
#define REPORT_EDGE_TEXT_H

#include "base/buffer.h"
#include "game/tree.h"

typedef enum edge_order {
    EDGES_BY_CHILD, /* by their child's label, with the smaller end first */
    EDGES_SHUFFLED  /* in a way that depends on the case alone */
} edge_order;

/* One line of two numbers. */
void edges_append_pair(uint32_t first, uint32_t second, buffer *to);

/* Appends the line "n x" and the edges. Labels other than 1 to n are replaced by those, in level
 * order, and the root trades labels with the node that has 1. Returns false without memory. */
bool edges_append(const tree *written, uint32_t x, edge_order order, arena *scratch, buffer *to);

#endif
