/* A position in words. */
#ifndef EXPLAIN_COMMENTARY_H
#define EXPLAIN_COMMENTARY_H

#include "base/buffer.h"
#include "explain/position.h"

/* Appends, in lines of at most `columns`: how the reply fares if there is one; or else who wins,
 * why, and what red should have chosen. */
void commentary_append(const position *of, size_t columns, buffer *to);

/* Appends n, x and the regions in the same way, after the name of the case if it has one. */
void commentary_append_heading(const position *of, span name, size_t columns, buffer *to);

/* A line for each move of best play: after the reply, if there is one. */
void commentary_append_moves(const position *of, arena *memory, buffer *to);

#endif
