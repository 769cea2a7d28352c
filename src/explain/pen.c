#include "explain/pen.h"

static void emit(const pen *self, const char *bytes, size_t length)
{
    if (self->to)
        buffer_append(self->to, bytes, length);
}

void pen_end_line(pen *self)
{
    emit(self, "\n", 1);
    self->column = 0;
    self->rows++;
}

static void make_room(pen *self, size_t width)
{
    if (self->column > 0 && self->column + width > self->on->columns) {
        self->has_wrapped = true;
        pen_end_line(self);
    }
}

static void put_cell(pen *self, const char *bytes, size_t length)
{
    make_room(self, 1);
    emit(self, bytes, length);
    self->column++;
}

static void change_ink(const pen *self, ink colour)
{
    /* The players get white on their colour, since blue text is hard to read on black. */
    static const char *const codes[] = {"\033[0m",  "\033[1;97;41m", "\033[1;97;44m",
                                        "\033[32m", "\033[35m",      "\033[36m"};
    emit(self, codes[colour], strlen(codes[colour]));
}

void pen_write(pen *self, const char *text, ink colour)
{
    bool is_coloured = self->on->has_colour && colour != INK_PLAIN;
    make_room(self, strlen(text));
    if (is_coloured)
        change_ink(self, colour);
    for (; *text; text++)
        put_cell(self, text, 1);
    if (is_coloured)
        change_ink(self, INK_PLAIN);
}

void pen_stroke(pen *self, unsigned directions)
{
    static const char *const drawn[] = {" ", "│", "│", "│", "─", "┘", "┐", "┤",
                                        "─", "└", "┌", "├", "─", "┴", "┬", "┼"};
    static const char typed[] = " |||-'.+-'.+-+++";
    if (self->on->has_unicode)
        put_cell(self, drawn[directions], strlen(drawn[directions]));
    else
        put_cell(self, &typed[directions], 1);
}

void pen_move_to(pen *self, size_t column)
{
    for (size_t at = self->column; at < column; at++)
        put_cell(self, " ", 1);
}
