#include "explain/marks.h"

#include <inttypes.h>
#include <stdio.h>

#include "batch/fields.h"
#include "report/prose.h"

static ink region_ink(const position *of, uint32_t node)
{
    static const ink inks[] = {[TREECOLOR_REGION_LEFT] = INK_GREEN,
                               [TREECOLOR_REGION_RIGHT] = INK_MAGENTA,
                               [TREECOLOR_REGION_PARENT] = INK_CYAN,
                               [TREECOLOR_REGION_CHILD] = INK_GREEN};
    return inks[position_region(of, node)];
}

static mark make_mark(const char *before, int64_t number, const char *after, ink colour)
{
    mark made = {.colour = colour};
    (void)snprintf(made.text, sizeof made.text, "%s%" PRId64 "%s", before, number, after);
    return made;
}

mark mark_name(const position *of, const sketch_item *item)
{
    int64_t label = of->board.label[item->node];
    if (of->reply != NO_NODE &&
        (item->folded > 0 || (item->node != of->x && item->node != of->reply))) {
        bool is_blue = of->played.owner[item->node] == BLUE;
        return make_mark(item->folded > 0 ? "+" : "", item->folded > 0 ? item->folded : label,
                         is_blue ? "b" : "r", is_blue ? INK_BLUE : INK_RED);
    }
    if (item->folded > 0)
        return make_mark("+", item->folded, "", region_ink(of, item->node));
    if (item->node == of->x)
        return make_mark("[", label, "]", INK_RED);
    if (item->node == of->best_move)
        return make_mark("(", label, ")", INK_BLUE);
    if (item->node == of->reply)
        return make_mark("<", label, ">", INK_BLUE);
    return make_mark("", label, "", region_ink(of, item->node));
}

mark mark_caption(const position *of, const sketch_item *item)
{
    mark made = {0};
    uint32_t size =
        item->folded > 0 || of->reply != NO_NODE ? 0 : position_region_size(of, item->node);
    if (size > 0) {
        made.colour = region_ink(of, item->node);
        (void)snprintf(made.text, sizeof made.text, "%s: %" PRIu32 " node%s",
                       region_names[position_region(of, item->node)], size, plural(size));
    }
    return made;
}
