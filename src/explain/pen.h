/* Writes for a terminal, from left to right, and never past its last column. */
#ifndef EXPLAIN_PEN_H
#define EXPLAIN_PEN_H

#include "base/buffer.h"

typedef struct screen {
    size_t columns; /* at least 1 */
    size_t rows;
    bool has_colour;
    bool has_unicode;
} screen;

typedef enum ink { INK_PLAIN, INK_RED, INK_BLUE, INK_GREEN, INK_MAGENTA, INK_CYAN } ink;

/* A piece of line is the set of directions in which it leaves its cell. */
enum { STROKE_UP = 1, STROKE_DOWN = 2, STROKE_LEFT = 4, STROKE_RIGHT = 8 };

typedef struct pen {
    const screen *on;
    buffer *to; /* NULL only to measure */
    size_t column;
    size_t rows;      /* that are ended */
    bool has_wrapped; /* some line was too long, and went on in the next */
} pen;

/* `text` is ASCII. It moves to the next line as a whole, if that is enough. */
void pen_write(pen *self, const char *text, ink colour);

void pen_stroke(pen *self, unsigned directions);
void pen_move_to(pen *self, size_t column);
void pen_end_line(pen *self);

#endif
