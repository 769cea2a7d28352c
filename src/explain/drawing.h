/* Two ways to draw a sketch in a terminal. */
#ifndef EXPLAIN_DRAWING_H
#define EXPLAIN_DRAWING_H

#include "explain/pen.h"
#include "explain/sketch.h"

/* The root at the top, and a tier for each level: a tree as people draw it. */
void draw_tiers(const sketch *drawn, pen *with);

/* A line for each item, indented by its depth, for where tiers are too wide or too tall. */
void draw_outline(const sketch *drawn, pen *with);

#endif
