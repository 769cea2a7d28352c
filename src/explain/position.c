#include "explain/position.h"

/* The first index from `first` to `end` whose value exceeds `limit`, in values that never fall. */
static uint32_t first_above(const uint32_t *values, uint32_t first, uint32_t end, int64_t limit)
{
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (values[middle] > limit)
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

node_range position_children(const position *self, uint32_t node)
{
    const tree *board = &self->board;
    return (node_range){first_above(board->parent, 1, board->n, (int64_t)node - 1),
                        first_above(board->parent, 1, board->n, node)};
}

uint32_t position_child_towards(const position *self, uint32_t top, uint32_t node)
{
    node_range children = position_children(self, top);
    return first_above(self->preorder, children.first, children.end, self->preorder[node]) - 1;
}

/* The first of equals, or NO_NODE for a leaf. */
static uint32_t largest_child(const position *self, uint32_t node)
{
    node_range children = position_children(self, node);
    uint32_t largest = NO_NODE;
    for (uint32_t child = children.first; child < children.end; child++)
        if (largest == NO_NODE || self->board.size[child] > self->board.size[largest])
            largest = child;
    return largest;
}

bool position_start(position *self, const tree *board, uint32_t x, const outcome *game,
                    arena *memory)
{
    uint32_t *preorder = arena_take(memory, board->n, sizeof *preorder);
    if (!preorder)
        return false;
    preorder[0] = 0;
    for (uint32_t node = 1; node < board->n; node++) {
        bool follows_sibling = board->parent[node - 1] == board->parent[node];
        preorder[node] = follows_sibling ? preorder[node - 1] + board->size[node - 1]
                                         : preorder[board->parent[node]] + 1;
    }
    *self =
        (position){.board = *board, .game = *game, .x = x, .reply = NO_NODE, .preorder = preorder};
    self->best_move =
        game->best_region == TREECOLOR_REGION_PARENT ? board->parent[x] : largest_child(self, x);
    return true;
}

bool position_set_reply(position *self, uint32_t y, arena *memory)
{
    self->reply = y;
    self->best_move = NO_NODE;
    return play_out(&self->played, &self->board, self->x, y, memory);
}

treecolor_region position_region(const position *self, uint32_t node)
{
    if (!position_is_within(self, self->x, node))
        return TREECOLOR_REGION_PARENT;
    if (self->game.has_many_children)
        return TREECOLOR_REGION_CHILD;
    bool is_left = self->board.side[position_child_towards(self, self->x, node)] == SIDE_LEFT;
    return is_left ? TREECOLOR_REGION_LEFT : TREECOLOR_REGION_RIGHT;
}

uint32_t position_region_size(const position *self, uint32_t node)
{
    if (node == self->board.parent[self->x])
        return self->game.parent_size;
    return self->board.parent[node] == self->x ? self->board.size[node] : 0;
}

uint32_t position_largest_region(const position *self, uint32_t node)
{
    uint32_t child = largest_child(self, node);
    uint32_t below = child == NO_NODE ? 0 : self->board.size[child];
    uint32_t above = self->board.n - self->board.size[node];
    return above > below ? above : below;
}
