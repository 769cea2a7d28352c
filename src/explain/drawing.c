#include "explain/drawing.h"

#include "explain/marks.h"

enum {
    GAP = 2,  /* columns between neighbouring subtrees */
    ELBOW = 2 /* how far an only child stands to its side */
};

/* Where an item stands, and the columns that its subtree takes on either side of that. */
typedef struct spot {
    long column; /* at first counted from its parent's */
    long left;
    long right;
} spot;

static long larger(long a, long b)
{
    return a > b ? a : b;
}

static long lean_of(tree_side side)
{
    static const long leans[] = {[SIDE_LEFT] = -ELBOW, [SIDE_RIGHT] = ELBOW, [SIDE_FURTHER] = 0};
    return leans[side];
}

/* Lines up the subtrees of an item's children, which are measured already, and centres it above. */
static void measure_item(const sketch *drawn, unsigned item, spot *spots)
{
    const spot *previous = NULL;
    for (unsigned child = item + 1; child < drawn->count; child++) {
        if (drawn->items[child].parent != item)
            continue;
        spot *next = &spots[child];
        next->column = previous ? previous->column + previous->right + GAP + next->left + 1 : 0;
        previous = next;
    }

    const sketch_item *self = &drawn->items[item];
    long width = larger((long)strlen(mark_name(drawn->of, self).text),
                        (long)strlen(mark_caption(drawn->of, self).text));
    spots[item] = (spot){.left = width / 2, .right = (width - 1) / 2};
    if (!previous)
        return;
    const sketch_item *first = self + 1;
    long centre = first->is_last_child ? -lean_of(first->side) : previous->column / 2;
    for (unsigned child = item + 1; child < drawn->count; child++) {
        if (drawn->items[child].parent != item)
            continue;
        spots[child].column -= centre;
        spots[item].left = larger(spots[item].left, spots[child].left - spots[child].column);
        spots[item].right = larger(spots[item].right, spots[child].right + spots[child].column);
    }
}

static void place_items(const sketch *drawn, spot *spots)
{
    for (unsigned item = drawn->count; item-- > 0;)
        measure_item(drawn, item, spots);
    spots[0].column = spots[0].left;
    for (unsigned item = 1; item < drawn->count; item++)
        spots[item].column += spots[drawn->items[item].parent].column;
}

static void write_centred(pen *with, mark written, long column)
{
    pen_move_to(with, (size_t)column - strlen(written.text) / 2);
    pen_write(with, written.text, written.colour);
}

/* Returns whether any item of the tier has a caption. */
static bool draw_names(const sketch *drawn, const spot *spots, unsigned depth, pen *with)
{
    bool has_captions = false;
    for (unsigned item = 0; item < drawn->count; item++) {
        if (drawn->items[item].depth != depth)
            continue;
        write_centred(with, mark_name(drawn->of, &drawn->items[item]), spots[item].column);
        has_captions |= mark_caption(drawn->of, &drawn->items[item]).text[0] != '\0';
    }
    pen_end_line(with);
    return has_captions;
}

static void draw_captions(const sketch *drawn, const spot *spots, unsigned depth, pen *with)
{
    for (unsigned item = 0; item < drawn->count; item++) {
        if (drawn->items[item].depth != depth)
            continue;
        mark caption = mark_caption(drawn->of, &drawn->items[item]);
        if (caption.text[0]) {
            write_centred(with, caption, spots[item].column);
        } else if (sketch_has_children(drawn, item)) {
            pen_move_to(with, (size_t)spots[item].column);
            pen_stroke(with, STROKE_UP | STROKE_DOWN);
        }
    }
    pen_end_line(with);
}

/* The line that joins an item to all its children. */
static void draw_fork(const sketch *drawn, const spot *spots, unsigned item, pen *with)
{
    long stem = spots[item].column;
    long first = spots[item + 1].column < stem ? spots[item + 1].column : stem;
    pen_move_to(with, (size_t)first);
    unsigned child = item + 1;
    for (long column = first; child < drawn->count || column <= stem; column++) {
        bool is_at_child = child < drawn->count && spots[child].column == column;
        if (is_at_child)
            do
                child++;
            while (child < drawn->count && drawn->items[child].parent != item);
        pen_stroke(with, (column == stem ? STROKE_UP : 0U) | (is_at_child ? STROKE_DOWN : 0U) |
                             (column > first ? STROKE_LEFT : 0U) |
                             (child < drawn->count || column < stem ? STROKE_RIGHT : 0U));
    }
}

/* Returns whether there is another tier. */
static bool draw_forks(const sketch *drawn, const spot *spots, unsigned depth, pen *with)
{
    bool goes_on = false;
    for (unsigned item = 0; item < drawn->count; item++) {
        if (drawn->items[item].depth == depth && sketch_has_children(drawn, item)) {
            draw_fork(drawn, spots, item, with);
            goes_on = true;
        }
    }
    if (goes_on)
        pen_end_line(with);
    return goes_on;
}

void draw_tiers(const sketch *drawn, pen *with)
{
    spot spots[SKETCH_MOST_ITEMS] = {{0}};
    place_items(drawn, spots);
    unsigned depth = 0;
    do {
        if (draw_names(drawn, spots, depth, with))
            draw_captions(drawn, spots, depth, with);
    } while (draw_forks(drawn, spots, depth++, with));
}

/* `trunks` has, for each depth, the line that runs on to a later sibling. */
static void draw_indent(const unsigned *trunks, unsigned depth, bool has_branch, pen *with)
{
    for (unsigned at = 1; at <= depth; at++) {
        bool branches = has_branch && at == depth;
        pen_stroke(with, trunks[at] | (branches ? STROKE_UP | STROKE_RIGHT : 0U));
        pen_stroke(with, branches ? STROKE_LEFT | STROKE_RIGHT : 0U);
    }
}

void draw_outline(const sketch *drawn, pen *with)
{
    const unsigned trunk = STROKE_UP | STROKE_DOWN;
    unsigned trunks[SKETCH_MOST_ITEMS + 1] = {0};
    for (unsigned i = 0; i < drawn->count; i++) {
        const sketch_item *item = &drawn->items[i];
        mark name = mark_name(drawn->of, item);
        mark caption = mark_caption(drawn->of, item);
        trunks[item->depth] = item->is_last_child ? 0 : trunk;
        trunks[item->depth + 1] = sketch_has_children(drawn, i) ? trunk : 0;
        draw_indent(trunks, item->depth, true, with);
        pen_write(with, name.text, name.colour);
        if (caption.text[0]) {
            if (with->column + GAP + strlen(caption.text) <= with->on->columns) {
                pen_move_to(with, with->column + GAP);
            } else {
                pen_end_line(with);
                draw_indent(trunks, item->depth + 1, false, with);
            }
            pen_write(with, caption.text, caption.colour);
        }
        pen_end_line(with);
    }
}
