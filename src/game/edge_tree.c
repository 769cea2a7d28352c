#include "game/edge_tree.h"

enum { ROOT = 1 };

static uint32_t size_of(edge_node node)
{
    return node.below + 1;
}

bool edge_tree_start(edge_tree *self, uint32_t n, arena *memory)
{
    self->n = n;
    self->nodes = arena_take_zeroed(memory, (size_t)n + 1, sizeof *self->nodes);
    self->queue = arena_take(memory, (size_t)n + 1, sizeof *self->queue);
    return self->nodes && self->queue;
}

/* Peels leaves until only the root is left. A cycle never comes loose. */
bool edge_tree_root(edge_tree *self)
{
    edge_node *nodes = self->nodes;
    uint32_t *queue = self->queue;
    uint32_t queued = 0;
    nodes[ROOT].degree += 2; /* so that it is never a leaf */
    for (uint32_t label = ROOT + 1; label <= self->n; label++) {
        queue[queued] = label;
        queued += nodes[label].degree == 1;
    }
    for (uint32_t peeled = 0; peeled < queued; peeled++) {
        uint32_t leaf = queue[peeled];
        uint32_t parent = nodes[leaf].link;
        if (parent == 0)
            return false; /* the last of a part that does not hold the root */
        nodes[parent].link ^= leaf;
        nodes[parent].below += size_of(nodes[leaf]);
        queue[queued] = parent;
        queued += --nodes[parent].degree == 1;
    }
    return queued == self->n - 1;
}

void edge_tree_play(const edge_tree *self, uint32_t x, outcome *game)
{
    const edge_node *nodes = self->nodes;
    uint32_t children = 0;
    uint32_t sizes[2] = {0, 0};
    uint32_t largest = 0;
    uint32_t largest_size = 0;
    for (uint32_t label = ROOT + 1; label <= self->n; label++) {
        if (nodes[label].link != x)
            continue;
        if (children < 2)
            sizes[children] = size_of(nodes[label]);
        children++;
        if (size_of(nodes[label]) > largest_size) {
            largest = label;
            largest_size = size_of(nodes[label]);
        }
    }
    outcome_set_regions(game, self->n, sizes[0], sizes[1]);
    if (children > 2) {
        game->has_many_children = true;
        game->parent_size = self->n - size_of(nodes[x]);
        bool goes_up = game->parent_size > largest_size;
        game->best_region = goes_up ? TREECOLOR_REGION_PARENT : TREECOLOR_REGION_CHILD;
        game->blue_score = goes_up ? game->parent_size : largest_size;
    }
    game->x = x;
    game->best_move = game->best_region == TREECOLOR_REGION_PARENT ? nodes[x].link : largest;
}

bool edge_tree_expand(const edge_tree *self, tree *expanded, arena *memory)
{
    uint32_t *first_child = arena_take_zeroed(memory, (size_t)self->n + 1, sizeof *first_child);
    uint32_t *sibling = arena_take(memory, (size_t)self->n + 1, sizeof *sibling);
    int64_t *labels = arena_take(memory, self->n, sizeof *labels);
    if (!first_child || !sibling || !labels || !tree_reserve(expanded, self->n, memory))
        return false;
    for (uint32_t label = self->n; label > ROOT; label--) {
        sibling[label] = first_child[self->nodes[label].link];
        first_child[self->nodes[label].link] = label;
    }

    expanded->label = labels;
    labels[0] = ROOT;
    expanded->parent[0] = NO_NODE;
    expanded->side[0] = SIDE_LEFT;
    for (uint32_t node = 0, count = 1; node < count; node++) {
        uint8_t side = SIDE_LEFT;
        expanded->size[node] = size_of(self->nodes[labels[node]]);
        for (uint32_t child = first_child[labels[node]]; child; child = sibling[child], count++) {
            labels[count] = child;
            expanded->parent[count] = node;
            expanded->side[count] = side;
            side = side == SIDE_LEFT ? SIDE_RIGHT : SIDE_FURTHER;
        }
    }
    return true;
}

bool edge_tree_is_binary(const edge_tree *self, arena *scratch)
{
    uint8_t *children = arena_take_zeroed(scratch, (size_t)self->n + 1, 1);
    for (uint32_t label = 2; children && label <= self->n; label++)
        if (++children[self->nodes[label].link] > 2)
            return false;
    return true;
}
