/* How the items of a sketch are named in a terminal. Colour only repeats what the text says. */
#ifndef EXPLAIN_MARKS_H
#define EXPLAIN_MARKS_H

#include "explain/pen.h"
#include "explain/sketch.h"

typedef struct mark {
    char text[32];
    ink colour;
} mark;

/* [3] for x, (1) for the best move, <4> for a reply, +20 for a fold; else the label. With a
 * reply, r or b after the last two says who gets them. */
mark mark_name(const position *of, const sketch_item *item);

/* "left: 5 nodes" for a neighbour of x, unless there is a reply; else empty. */
mark mark_caption(const position *of, const sketch_item *item);

#endif
