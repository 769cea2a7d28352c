#include "shapes.h"

#include "check.h"

static model_array blank_array(size_t n)
{
    return (model_array){must_allocate(2 * n + 1, sizeof(int64_t)),
                         must_allocate(2 * n + 1, sizeof(bool)), 2 * n + 1};
}

static model labelled_in_order(const model_array *array)
{
    model board = model_from_array(array);
    for (size_t i = 0; i < board.n; i++)
        board.nodes[i].label = (int64_t)i + 1;
    return board;
}

size_t shapes_visit_all(size_t n, void (*visit)(model *board, void *context), void *context)
{
    REQUIRE(n >= 1 && n <= 12);
    model_array array = blank_array(n);
    size_t count = 0;
    for (uint32_t slots = 1; slots < (UINT32_C(1) << n << n) / 2; slots += 2) {
        if ((size_t)__builtin_popcount(slots) != n)
            continue;
        for (size_t at = 0; at < array.count; at++)
            array.present[at] = slots >> at & 1;
        model board = labelled_in_order(&array);
        if (board.n == n) {
            visit(&board, context);
            count++;
        }
        model_free(&board);
    }
    model_array_free(&array);
    return count;
}

/* `waiting` counts the later nodes that exist already, and may have children of their own. */
static size_t draw_children(dice *luck, silhouette kind, size_t node, size_t waiting)
{
    switch (kind) {
    case SILHOUETTE_BUSHY:
        return dice_one_in(luck, 2) ? 2 : dice_below(luck, 3);
    case SILHOUETTE_SPARSE:
        return dice_below(luck, 3);
    case SILHOUETTE_COMPLETE:
        return 2;
    case SILHOUETTE_PATH:
        return 1;
    case SILHOUETTE_CATERPILLAR:
        return waiting > 0 ? 0 : dice_between(luck, 1, 2);
    default:
        return node % 400 >= 370 ? dice_between(luck, 1, 2) : waiting == 0;
    }
}

model shapes_random(dice *luck, size_t n, silhouette kind)
{
    model_array array = blank_array(n);
    array.present[0] = true;
    for (size_t node = 0, made = 1; made < n; node++) {
        size_t waiting = made - node - 1;
        size_t children = draw_children(luck, kind, node, waiting);
        if (children > n - made || (children == 0 && waiting == 0))
            children = 1;
        size_t side = kind == SILHOUETTE_COMPLETE ? 0 : dice_below(luck, 2);
        array.present[2 * node + 1 + side] = children > 0;
        array.present[2 * node + 2 - side] = children > 1;
        made += children;
    }
    model board = labelled_in_order(&array);
    REQUIRE(board.n == n);
    shapes_shuffle_labels(&board, luck);
    model_array_free(&array);
    return board;
}

model shapes_any(dice *luck, size_t most)
{
    size_t n = dice_between(luck, 1, most);
    return shapes_random(luck, n, (silhouette)dice_below(luck, SILHOUETTE_COUNT));
}

void shapes_shuffle_labels(model *board, dice *luck)
{
    for (size_t left = board->n; left > 1; left--) {
        model_node *chosen = &board->nodes[dice_below(luck, left)];
        int64_t label = chosen->label;
        chosen->label = board->nodes[left - 1].label;
        board->nodes[left - 1].label = label;
    }
}
