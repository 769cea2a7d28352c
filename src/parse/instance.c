#include "parse/instance.h"

static unsigned play_converted(instance *self, int64_t x, outcome *game)
{
    const level_bits *shape = &self->array.shape;
    uint32_t node = 0;
    unsigned count = find_label(self->labels, (uint32_t)shape->nodes, x, &node);
    if (count == 1) {
        self->x_slot = level_bits_select(shape, node);
        game->x = x;
        level_bits_regions(shape, node, game);
        game->best_move =
            self->labels[level_bits_rank(shape, level_bits_move(shape, self->x_slot, game))];
    }
    return count;
}

static unsigned play_scanned(instance *self, int64_t x, outcome *game)
{
    array_game alone = {.array = &self->array, .x = x};
    self->kernel->play(&alone, 1);
    return instance_adopt_play(self, &alone, game);
}

unsigned instance_play(instance *self, int64_t x, outcome *game)
{
    self->x = x;
    if (self->kind == INSTANCE_SCANNED)
        return play_scanned(self, x, game);
    if (self->kind == INSTANCE_CONVERTED)
        return play_converted(self, x, game);
    if (x < 1 || x > self->edges.n)
        return 0;
    edge_tree_play(&self->edges, (uint32_t)x, game);
    return 1;
}

const int64_t *instance_labels(instance *self, arena *memory)
{
    if (!self->labels) {
        int64_t *labels = arena_take(memory, (size_t)self->array.shape.nodes, sizeof *labels);
        if (labels)
            self->kernel->read_labels(&self->array, labels);
        self->labels = labels;
    }
    return self->labels;
}

bool instance_expand(instance *self, arena *memory, tree *expanded, uint32_t *x_node)
{
    if (self->kind == INSTANCE_EDGES)
        return edge_tree_expand(&self->edges, expanded, memory) &&
               find_label(expanded->label, expanded->n, self->x, x_node) == 1;
    const int64_t *labels = instance_labels(self, memory);
    *x_node = (uint32_t)level_bits_rank(&self->array.shape, self->x_slot);
    return labels && tree_from_level_bits(expanded, &self->array.shape, labels, memory);
}

bool instance_measure(instance *self, arena *memory, tree_measures *measures)
{
    if (self->kind == INSTANCE_SCANNED)
        return self->kernel->measure(&self->array, self->x_slot, memory, measures);
    tree expanded;
    uint32_t x_node;
    return instance_expand(self, memory, &expanded, &x_node) &&
           tree_measure(&expanded, x_node, memory, measures);
}
