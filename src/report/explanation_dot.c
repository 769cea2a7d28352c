#include <inttypes.h>

#include "report/commentary.h"
#include "report/explanation.h"
#include "report/marks.h"

enum {
    FOLDED_ITEMS = 48, /* in the picture of a tree that is too large to draw whole */
    TEXT_COLUMNS = 64
};

static const char *const region_colours[] = {[TREECOLOR_REGION_LEFT] = "#cdeccf",
                                             [TREECOLOR_REGION_RIGHT] = "#ecd5f2",
                                             [TREECOLOR_REGION_PARENT] = "#cfe6fa",
                                             [TREECOLOR_REGION_CHILD] = "#cdeccf"};

/* Inside quotes Graphviz still reads backslashes and entities. Lines are set flush left. */
static void append_quoted(buffer *to, span text)
{
    buffer_append_text(to, "\"");
    for (size_t i = 0; i < text.length; i++) {
        char c = text.at[i];
        if (c == '\n')
            buffer_append_text(to, "\\l");
        else if (c == '&')
            buffer_append_text(to, "&amp;");
        else
            buffer_printf(to, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    }
    buffer_append_text(to, "\"");
}

static void append_words(const position *of, span name, buffer *to)
{
    buffer words = {0};
    buffer_append_text(&words, "\n");
    commentary_append_heading(of, name, TEXT_COLUMNS, &words);
    commentary_append(of, TEXT_COLUMNS, &words);
    buffer_append_text(to, "  label=");
    append_quoted(to, buffer_span(&words));
    buffer_append_text(to, ";\n");
    to->failed |= words.failed;
    buffer_free(&words);
}

static void append_move(buffer *to, int64_t label, const char *role, const char *colour)
{
    buffer_printf(to, "label=\"%" PRId64 "\\n%s\", fontcolor=white, fillcolor=\"%s\"", label, role,
                  colour);
}

static void append_node(const position *of, const sketch_item *item, unsigned index, buffer *to)
{
    int64_t label = of->board.label[item->node];
    buffer_printf(to, "  n%u [", index);
    if (item->folded > 0)
        buffer_printf(to,
                      "label=\"%" PRIu32 "\\nnodes\", style=\"filled,dashed\", fillcolor=\"%s\"",
                      item->folded, region_colours[position_region(of, item->node)]);
    else if (item->node == of->x)
        append_move(to, label, "red's x", "#c0362c");
    else if (item->node == of->best_move)
        append_move(to, label, "blue's best move", "#2563c9");
    else if (item->node == of->reply)
        append_move(to, label, "y", "#2563c9");
    else
        buffer_printf(to, "label=\"%" PRId64 "\", fillcolor=\"%s\"", label,
                      region_colours[position_region(of, item->node)]);
    buffer_append_text(to, "];\n");
}

/* An unseen sibling keeps an only child on its side. */
static void append_vacancy(unsigned parent, buffer *to)
{
    buffer_printf(to, "  v%u [label=\"\", style=invis];\n  n%u -> v%u [style=invis];\n", parent,
                  parent, parent);
}

/* Each edge at x leads into a region, and carries its name and size. */
static void append_edge(const sketch *drawn, unsigned index, buffer *to)
{
    const position *of = drawn->of;
    const sketch_item *item = &drawn->items[index];
    bool is_alone = sketch_is_only_child(drawn, index);
    if (is_alone && item->side == SIDE_RIGHT)
        append_vacancy(item->parent, to);

    buffer_printf(to, "  n%u -> n%u", item->parent, index);
    if (item->node == of->x || of->board.parent[item->node] == of->x) {
        mark caption = mark_caption(of, item->node == of->x ? &drawn->items[item->parent] : item);
        buffer_printf(to, " [label=\"  %s \", color=\"#c0362c\", penwidth=2]", caption.text);
    }
    buffer_append_text(to, ";\n");

    if (is_alone && item->side == SIDE_LEFT)
        append_vacancy(item->parent, to);
}

static bool is_small_enough(const sketch *trial, const void *context)
{
    (void)context;
    return trial->count <= FOLDED_ITEMS;
}

void explanation_append_dot(const position *of, span name, buffer *to)
{
    sketch drawn;
    if (!sketch_everything(&drawn, of)) {
        sketch_essentials(&drawn, of);
        sketch_unfold(&drawn, is_small_enough, NULL);
    }
    buffer_append_text(
        to, "digraph treecolor {\n"
            "  graph [ordering=out, ranksep=0.25, pad=0.2, fontname=Helvetica, fontsize=12];\n"
            "  node [shape=box, style=\"filled,rounded\", width=0.45, height=0.4,\n"
            "        color=\"#59616f\", fontname=Helvetica, fontsize=12];\n"
            "  edge [dir=none, color=\"#59616f\", fontname=Helvetica, fontsize=12];\n");
    append_words(of, name, to);
    for (unsigned i = 0; i < drawn.count; i++) {
        append_node(of, &drawn.items[i], i, to);
        if (i > 0)
            append_edge(&drawn, i, to);
    }
    buffer_append_text(to, "}\n");
}
