#include "game/tree.h"

bool tree_reserve(tree *self, uint32_t n, arena *memory)
{
    self->n = n;
    self->parent = arena_take(memory, n, sizeof *self->parent);
    self->size = arena_take(memory, n, sizeof *self->size);
    self->side = arena_take(memory, n, sizeof *self->side);
    return self->parent && self->size && self->side;
}

void tree_sum_sizes(tree *self)
{
    for (uint32_t node = 0; node < self->n; node++)
        self->size[node] = 1;
    for (uint32_t node = self->n - 1; node > 0; node--)
        self->size[self->parent[node]] += self->size[node];
}

bool tree_from_level_bits(tree *self, const level_bits *shape, const int64_t *labels, arena *memory)
{
    if (!tree_reserve(self, (uint32_t)shape->nodes, memory))
        return false;
    self->label = labels;
    uint32_t node = 0;
    for (uint64_t at = 0; node < self->n; at++) {
        for (uint64_t word = shape->words[at]; word; word &= word - 1, node++) {
            uint64_t child_slot = at * 64 + lowest_bit(word) - 1;
            self->parent[node] = (uint32_t)(child_slot / 2);
            self->side[node] = (uint8_t)(child_slot % 2);
        }
    }
    self->parent[0] = NO_NODE;
    self->side[0] = SIDE_LEFT;
    tree_sum_sizes(self);
    return true;
}

unsigned find_label(const int64_t *labels, uint32_t count, int64_t wanted, uint32_t *first)
{
    unsigned matches = 0;
    for (uint32_t i = 0; i < count && matches < 2; i++)
        if (labels[i] == wanted && matches++ == 0)
            *first = i;
    return matches;
}

uint32_t find_stray_label(const int64_t *labels, uint32_t count, arena *scratch)
{
    bool *is_seen = arena_take_zeroed(scratch, count, sizeof *is_seen);
    for (uint32_t i = 0; is_seen && i < count; i++) {
        if (labels[i] < 1 || labels[i] > count || is_seen[labels[i] - 1])
            return i;
        is_seen[labels[i] - 1] = true;
    }
    return count;
}

uint32_t tree_depth(const tree *self, uint32_t node)
{
    uint32_t depth = 0;
    for (; node != 0; node = self->parent[node])
        depth++;
    return depth;
}

static uint32_t ancestor(const tree *self, uint32_t node, uint32_t steps)
{
    for (; steps > 0; steps--)
        node = self->parent[node];
    return node;
}

/* The way between two nodes: so many steps up from each to where they meet. */
typedef struct route {
    uint32_t up_from_x;
    uint32_t up_from_y;
} route;

static route route_between(const tree *self, uint32_t x, uint32_t y)
{
    route way = {0, 0};
    while (x != y) { /* the later in level order cannot be an ancestor of the other */
        if (x > y) {
            x = self->parent[x];
            way.up_from_x++;
        } else {
            y = self->parent[y];
            way.up_from_y++;
        }
    }
    return way;
}

/* The players race along the way between them. Red moves first and so takes the middle node, if
 * there is one; blue gets all that lies on its side of the edge where they meet. */
uint32_t tree_reply_score(const tree *self, uint32_t x, uint32_t y)
{
    route way = route_between(self, x, y);
    uint32_t distance = way.up_from_x + way.up_from_y;
    uint32_t blue_steps = (distance - 1) / 2;
    if (blue_steps < way.up_from_y)
        return self->size[ancestor(self, y, blue_steps)];
    return self->n - self->size[ancestor(self, x, distance / 2)];
}

/* The last node, in level order, whose subtree is more than half the tree. It is a centroid. */
static uint32_t deepest_majority(const tree *self)
{
    uint32_t node = self->n - 1;
    while (!is_winning_score(self->size[node], self->n))
        node--;
    return node;
}

/* The child of `centre` whose subtree is exactly half the tree, and so a second centroid. */
static uint32_t second_centroid(const tree *self, uint32_t centre)
{
    for (uint32_t node = centre + 1; node < self->n && self->parent[node] <= centre; node++)
        if (self->parent[node] == centre && 2 * (uint64_t)self->size[node] == self->n)
            return node;
    return NO_NODE;
}

uint32_t tree_centroid(const tree *self)
{
    uint32_t first = deepest_majority(self);
    uint32_t second = second_centroid(self, first);
    return second != NO_NODE && self->label[second] < self->label[first] ? second : first;
}

/* Writes each node's distance from `start`. */
static void measure_distances(const tree *self, uint32_t start, uint32_t *distance)
{
    for (uint32_t node = 0; node < self->n; node++)
        distance[node] = NO_NODE;
    for (uint32_t node = start, steps = 0; node != NO_NODE; node = self->parent[node])
        distance[node] = steps++;
    for (uint32_t node = 1; node < self->n; node++)
        if (distance[node] == NO_NODE)
            distance[node] = distance[self->parent[node]] + 1;
}

/* One side of an edge is more than half the tree exactly when it holds every centroid. So y wins
 * if and only if it is strictly nearer than x to the centroid, or to both if there are two. */
static bool count_winning_moves(const tree *self, uint32_t x, arena *memory, uint32_t *count)
{
    uint32_t first = deepest_majority(self);
    uint32_t second = second_centroid(self, first);
    uint32_t *to_first = arena_take(memory, self->n, sizeof *to_first);
    uint32_t *to_second =
        second == NO_NODE ? to_first : arena_take(memory, self->n, sizeof *to_second);
    if (!to_first || !to_second)
        return false;
    measure_distances(self, first, to_first);
    if (second != NO_NODE)
        measure_distances(self, second, to_second);
    *count = 0;
    for (uint32_t y = 0; y < self->n; y++)
        *count += to_first[y] < to_first[x] && to_second[y] < to_second[x];
    return true;
}

bool tree_measure(const tree *self, uint32_t x, arena *memory, tree_measures *measures)
{
    *measures = (tree_measures){.centroid = self->label[tree_centroid(self)],
                                .height = tree_depth(self, self->n - 1) + 1,
                                .x_depth = tree_depth(self, x)};
    for (uint32_t node = 0; node < self->n; node++)
        measures->leaves += self->size[node] == 1;
    return count_winning_moves(self, x, memory, &measures->winning_moves);
}
