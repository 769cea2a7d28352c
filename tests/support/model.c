#include "model.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check.h"

enum { NEIGHBOURS = 3 };

model model_from_array(const model_array *array)
{
    model self = {.nodes = must_allocate(array->count, sizeof *self.nodes)};
    for (size_t at = 0; at < array->count; at++) {
        if (!array->present[at])
            continue;
        if (at > 0 && (at - 1) / 2 >= self.n) {
            self.n = 0;
            break;
        }
        model_node *node = &self.nodes[self.n++];
        node->label = array->labels[at];
        if (at == 0)
            continue;
        node->parent = &self.nodes[(at - 1) / 2];
        *(at % 2 == 1 ? &node->parent->left : &node->parent->right) = node;
    }
    return self;
}

void model_free(model *self)
{
    free(self->nodes);
    *self = (model){0};
}

static size_t index_of(const model *self, const model_node *node)
{
    return (size_t)(node - self->nodes);
}

static model_array empty_array(size_t capacity)
{
    return (model_array){.labels = must_allocate(capacity, sizeof(int64_t)),
                         .present = must_allocate(capacity, sizeof(bool))};
}

static void place(model_array *array, size_t at, const model_node *node)
{
    if (!node)
        return;
    array->labels[at] = node->label;
    array->present[at] = true;
    array->count = at + 1;
}

model_array model_level_array(const model *self)
{
    model_array array = empty_array(2 * self->n + 1);
    place(&array, 0, self->nodes);
    for (size_t i = 0; i < self->n; i++) {
        place(&array, 2 * i + 1, self->nodes[i].left);
        place(&array, 2 * i + 2, self->nodes[i].right);
    }
    return array;
}

model_array model_heap_array(const model *self)
{
    size_t *position = must_allocate(self->n, sizeof *position);
    for (size_t i = 1; i < self->n; i++) {
        const model_node *node = &self->nodes[i];
        position[i] =
            2 * position[index_of(self, node->parent)] + 1 + (node == node->parent->right);
        CHECK(position[i] < 1 << 24, "the tree is too high for a heap");
    }
    model_array array = empty_array(position[self->n - 1] + 1);
    for (size_t i = 0; i < self->n; i++)
        place(&array, position[i], &self->nodes[i]);
    free(position);
    return array;
}

model_array model_preorder_array(const model *self)
{
    model_array array = empty_array(2 * self->n + 1);
    const model_node **stack = must_allocate(self->n + 1, sizeof(model_node *));
    stack[0] = self->nodes;
    for (size_t at = 0, depth = 1; depth > 0; at++) {
        const model_node *node = stack[--depth];
        place(&array, at, node);
        if (node) {
            stack[depth++] = node->right;
            stack[depth++] = node->left;
        }
    }
    free(stack);
    return array;
}

void model_array_free(model_array *self)
{
    free(self->labels);
    free(self->present);
    *self = (model_array){0};
}

void model_array_append(const model_array *self, const char *separator, const char *missing,
                        buffer *to)
{
    for (size_t at = 0; at < self->count; at++) {
        buffer_append_text(to, at > 0 ? separator : "");
        if (self->present[at])
            buffer_printf(to, "%" PRId64, self->labels[at]);
        else
            buffer_append_text(to, missing);
    }
    REQUIRE(!to->failed);
}

static const model_node *neighbour(const model_node *node, size_t region)
{
    return region == TREECOLOR_REGION_LEFT    ? node->left
           : region == TREECOLOR_REGION_RIGHT ? node->right
                                              : node->parent;
}

/* Walks outwards from `start`, never onto `wall`, and counts the nodes reached. `steps` is zeroed,
 * and receives one more than the distance of each. */
static size_t walk(const model *self, const model_node *start, const model_node *wall,
                   size_t *steps)
{
    const model_node **queue = must_allocate(self->n, sizeof(model_node *));
    size_t reached = 0;
    queue[reached++] = start;
    steps[index_of(self, start)] = 1;
    for (size_t done = 0; done < reached; done++) {
        for (size_t region = 0; region < NEIGHBOURS; region++) {
            const model_node *next = neighbour(queue[done], region);
            if (next && next != wall && steps[index_of(self, next)] == 0) {
                steps[index_of(self, next)] = steps[index_of(self, queue[done])] + 1;
                queue[reached++] = next;
            }
        }
    }
    free(queue);
    return reached;
}

static size_t *steps_from(const model *self, size_t start)
{
    size_t *steps = must_allocate(self->n, sizeof *steps);
    walk(self, &self->nodes[start], NULL, steps);
    return steps;
}

model_row model_solve(const model *self, size_t x)
{
    model_row row = {0};
    size_t *steps = must_allocate(self->n, sizeof *steps);
    for (size_t region = 0; region < NEIGHBOURS; region++) {
        const model_node *move = neighbour(&self->nodes[x], region);
        if (!move)
            continue;
        row.sizes[region] = walk(self, move, &self->nodes[x], steps);
        if (row.sizes[region] > row.blue_score) {
            row.best_region = (treecolor_region)region;
            row.best_move = move->label;
            row.blue_score = row.sizes[region];
        }
    }
    row.blue_wins = row.blue_score > self->n - row.blue_score;
    free(steps);
    return row;
}

void model_row_append(const model *self, size_t x, buffer *to)
{
    static const char *const regions[] = {"left", "right", "parent"};
    model_row row = model_solve(self, x);
    buffer_printf(to, "%zu,%" PRId64 ",%zu,%zu,%zu,", self->n, self->nodes[x].label, row.sizes[0],
                  row.sizes[1], row.sizes[2]);
    if (self->n > 1)
        buffer_printf(to, "%s,%" PRId64, regions[row.best_region], row.best_move);
    else
        buffer_append_text(to, ",");
    buffer_printf(to, ",%zu,%zu,%s", row.blue_score, self->n - row.blue_score,
                  row.blue_wins ? "true" : "false");
    REQUIRE(!to->failed);
}

size_t model_reply_score(const model *self, size_t x, size_t y)
{
    size_t *from_x = steps_from(self, x);
    size_t *from_y = steps_from(self, y);
    size_t score = 0;
    for (size_t i = 0; i < self->n; i++)
        score += from_y[i] < from_x[i];
    free(from_x);
    free(from_y);
    return score;
}

model_measures model_measure(const model *self, size_t x)
{
    size_t *levels = steps_from(self, 0);
    model_measures measures = {.x_depth = levels[x] - 1};
    size_t least_for_blue = SIZE_MAX;
    for (size_t i = 0; i < self->n; i++) {
        const model_node *node = &self->nodes[i];
        if (levels[i] > measures.height)
            measures.height = levels[i];
        measures.leaves += !node->left && !node->right;
        measures.winning_moves += i != x && 2 * model_reply_score(self, x, i) > self->n;
        size_t for_blue = model_solve(self, i).blue_score;
        if (for_blue < least_for_blue ||
            (for_blue == least_for_blue && node->label < measures.centroid)) {
            least_for_blue = for_blue;
            measures.centroid = node->label;
        }
    }
    free(levels);
    return measures;
}

tree model_as_tree(const model *board, arena *memory)
{
    tree made;
    int64_t *labels = arena_take(memory, board->n, sizeof *labels);
    REQUIRE(labels && tree_reserve(&made, (uint32_t)board->n, memory));
    for (size_t i = 0; i < board->n; i++) {
        labels[i] = board->nodes[i].label;
        made.parent[i] = i == 0 ? NO_NODE : (uint32_t)(board->nodes[i].parent - board->nodes);
    }
    made.label = labels;
    tree_sum_sizes(&made);
    return made;
}
