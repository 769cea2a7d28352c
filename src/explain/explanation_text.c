#include "explain/commentary.h"
#include "explain/drawing.h"
#include "explain/explanation.h"
#include "explain/marks.h"

enum {
    SMALL_TREE = 31, /* nodes; such a tree is drawn whole even if it takes as many rows */
    SPARE_ROWS = 3,  /* a blank line on each side of the drawing, and the next prompt */
    KEY_GAP = 3
};

typedef struct frame {
    const screen *on;
    size_t rows;
    void (*draw)(const sketch *drawn, pen *with);
} frame;

static bool fits(const sketch *candidate, const void *context)
{
    const frame *within = context;
    pen measure = {.on = within->on};
    within->draw(candidate, &measure);
    return !measure.has_wrapped && measure.rows <= within->rows;
}

/* Tiers if they fit, and else an outline, whether it fits or not. */
static bool choose_style(const sketch *drawn, frame *within)
{
    within->draw = draw_tiers;
    if (fits(drawn, within))
        return true;
    within->draw = draw_outline;
    return fits(drawn, within);
}

/* Returns whether anything was folded. */
static bool draw_tree(const position *of, size_t rows, pen *with)
{
    sketch drawn;
    bool may_scroll = of->board.n <= SMALL_TREE && rows < SMALL_TREE;
    frame within = {.on = with->on, .rows = may_scroll ? SMALL_TREE : rows};
    if (!sketch_everything(&drawn, of) || !choose_style(&drawn, &within)) {
        within.rows = rows;
        sketch_essentials(&drawn, of);
        if (choose_style(&drawn, &within))
            sketch_unfold(&drawn, fits, &within);
    }
    within.draw(&drawn, with);
    return drawn.count < of->board.n;
}

static void write_key_entry(pen *with, mark sample, const char *meaning)
{
    size_t start = with->column > 0 ? with->column + KEY_GAP : 0;
    if (start > 0 && start + strlen(sample.text) + strlen(meaning) > with->on->columns)
        pen_end_line(with);
    else
        pen_move_to(with, start);
    pen_write(with, sample.text, sample.colour);
    pen_write(with, meaning, INK_PLAIN);
}

static void write_key(const position *of, bool has_folds, pen *with)
{
    write_key_entry(with, mark_name(of, &(sketch_item){.node = of->x}), " red's x");
    if (of->best_move != NO_NODE)
        write_key_entry(with, mark_name(of, &(sketch_item){.node = of->best_move}),
                        " blue's best move");
    if (of->reply != NO_NODE) {
        write_key_entry(with, mark_name(of, &(sketch_item){.node = of->reply}), " blue's y");
        write_key_entry(with, (mark){"r", INK_RED}, " goes to red");
        write_key_entry(with, (mark){"b", INK_BLUE}, " goes to blue");
    }
    if (has_folds)
        write_key_entry(with, (mark){"+N", INK_PLAIN}, " nodes not drawn");
    pen_end_line(with);
}

static size_t count_lines(span text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text.length; i++)
        lines += text.at[i] == '\n';
    return lines;
}

void explanation_append_text(const position *of, span name, const screen *on, buffer *to)
{
    /* The drawing gets the rows that the words leave. */
    buffer words = {0};
    commentary_append_heading(of, name, on->columns, &words);
    size_t heading_length = words.length;
    commentary_append(of, on->columns, &words);
    span text = buffer_span(&words);
    pen measure = {.on = on};
    write_key(of, true, &measure);
    size_t taken = count_lines(text) + measure.rows + SPARE_ROWS;

    pen with = {.on = on, .to = to};
    buffer_append(to, text.at, heading_length);
    pen_end_line(&with);
    bool has_folds = draw_tree(of, on->rows > taken ? on->rows - taken : 0, &with);
    pen_end_line(&with);
    write_key(of, has_folds, &with);
    buffer_append(to, text.at + heading_length, text.length - heading_length);
    to->failed |= words.failed;
    buffer_free(&words);
}
