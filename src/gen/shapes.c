#include "gen/shapes.h"

const char *const shape_names[SHAPE_COUNT] = {"mixed", "random",      "uniform", "complete",
                                              "path",  "caterpillar", "broom"};

/* A tree that grows in level order. */
typedef struct growth {
    tree *tree;
    uint32_t nodes;
    rng *dice;
    uint32_t planted; /* the size of a subtree that a random or uniform tree must have, or 0 */
    uint32_t head;    /* the size of a broom's complete tree */
} growth;

static void add_node(growth *self, uint32_t parent, tree_side side, uint32_t size)
{
    self->tree->parent[self->nodes] = parent;
    self->tree->side[self->nodes] = (uint8_t)side;
    self->tree->size[self->nodes++] = size;
}

/* The functions named *_left say how much of a subtree of `size` nodes, at least 2, goes left. */

static uint32_t complete_left(uint32_t size)
{
    uint32_t half_level = UINT32_C(1) << (highest_bit(size) - 1); /* of the lowest, were it full */
    uint32_t lowest = size - (2 * half_level - 1);
    return half_level - 1 + (lowest < half_level ? lowest : half_level);
}

/* One child, on either side, gets `child` nodes. */
static uint32_t either_left(rng *dice, uint32_t size, uint32_t child)
{
    return rng_coin(dice) ? child : size - 1 - child;
}

/* In a tree whose nodes each take a random free slot, every split of a subtree is equally likely.
 *
 * If the subtree must contain the planted one, the child that gets it has t nodes with a chance in
 * proportion to t + 1. The larger of two different draws has just that distribution. A draw below
 * the planted size means that the child is the planted subtree itself. */
static uint32_t random_left(const growth *self, uint32_t size)
{
    uint32_t first = (uint32_t)rng_below(self->dice, size);
    if (self->planted == 0 || size <= self->planted)
        return first;
    uint32_t second = (uint32_t)rng_below(self->dice, (uint64_t)size + 1);
    uint32_t child = second > first ? second - 1 : first;
    return either_left(self->dice, size, child > self->planted ? child : self->planted);
}

static uint32_t draw_left(const growth *self, shape_kind kind, uint32_t size)
{
    switch (kind) {
    case SHAPE_RANDOM:
        return random_left(self, size);
    case SHAPE_COMPLETE:
        return complete_left(size);
    case SHAPE_CATERPILLAR: /* three in four nodes of the path carry a leaf */
        return either_left(self->dice, size, rng_below(self->dice, 4) > 0);
    case SHAPE_BROOM:
        return size > self->head ? either_left(self->dice, size, 0) : complete_left(size);
    default:
        return either_left(self->dice, size, 0);
    }
}

static void grow_by_splitting(growth *self, shape_kind kind)
{
    add_node(self, NO_NODE, SIDE_LEFT, self->tree->n);
    for (uint32_t node = 0; self->nodes < self->tree->n; node++) {
        uint32_t size = self->tree->size[node];
        uint32_t left = size > 1 ? draw_left(self, kind, size) : 0;
        if (left > 0)
            add_node(self, node, SIDE_LEFT, left);
        if (left < size - 1)
            add_node(self, node, SIDE_RIGHT, size - 1 - left);
    }
}

/* What is left to draw of a uniform tree. */
typedef struct forest {
    uint64_t slots;
    uint64_t nodes;
} forest;

/* There are k / (2m + k) * C(2m + k, m) ways to hang m nodes from k slots. This is the share of
 * them in which the first slot is taken. */
static bool takes_next_slot(forest *rest, rng *dice)
{
    uint64_t k = rest->slots;
    uint64_t m = rest->nodes;
    bool is_taken = m > 0 && rng_below(dice, k * (2 * m + k - 1)) < (k + 1) * m;
    *rest = is_taken ? (forest){k + 1, m - 1} : (forest){k - 1, m};
    return is_taken;
}

/* A planted subtree is a uniform tree of its own, in a random empty slot of the host. Until the
 * sizes are summed, a node's size says which of the two it is in. */
static void grow_uniformly(growth *self)
{
    enum { HOST, PLANT };
    uint32_t host_size = self->tree->n - self->planted;
    forest rest[] = {{2, host_size - 1}, {2, self->planted > 0 ? self->planted - 1 : 0}};
    uint64_t graft = self->planted > 0 ? rng_below(self->dice, host_size + 1) : UINT64_MAX;
    uint64_t empty_slots = 0;

    add_node(self, NO_NODE, SIDE_LEFT, HOST);
    for (uint64_t slot = 0; self->nodes < self->tree->n; slot++) {
        uint32_t parent = (uint32_t)(slot / 2);
        uint32_t part = self->tree->size[parent];
        if (takes_next_slot(&rest[part], self->dice))
            add_node(self, parent, (tree_side)(slot % 2), part);
        else if (part == HOST && empty_slots++ == graft)
            add_node(self, parent, (tree_side)(slot % 2), PLANT);
    }
    tree_sum_sizes(self->tree);
}

static void grow(shape_kind kind, uint32_t planted, rng *dice, tree *drawn)
{
    growth self = {.tree = drawn, .dice = dice, .planted = planted};
    if (kind == SHAPE_BROOM) { /* from a third to two thirds */
        uint32_t third = drawn->n / 3;
        self.head = third + (uint32_t)rng_below(dice, drawn->n - 2 * third + 1);
    }
    if (kind == SHAPE_UNIFORM)
        grow_uniformly(&self);
    else
        grow_by_splitting(&self, kind);
}

void shape_draw(shape_kind kind, rng *dice, tree *drawn)
{
    grow(kind, 0, dice, drawn);
}

static bool splits_off(uint32_t subtree, uint32_t n, uint32_t part)
{
    return subtree == part || subtree == n - part;
}

bool shape_can_split(shape_kind kind, uint32_t n, uint32_t part)
{
    if (kind != SHAPE_COMPLETE)
        return true;
    uint32_t left = complete_left(n); /* no deeper subtree comes nearer to half */
    return splits_off(left, n, part) || splits_off(n - 1 - left, n, part);
}

/* Large random and uniform trees seldom have such an edge by chance, so a subtree of the right size
 * is planted: `part` nodes or n - `part`, each as likely as the rest of the tree has free slots for
 * it. A tree with k such edges can arise in k ways, so only one in k of those is kept. */
void shape_draw_split(shape_kind kind, uint32_t part, rng *dice, tree *drawn)
{
    uint32_t n = drawn->n;
    bool plants = kind == SHAPE_RANDOM || kind == SHAPE_UNIFORM;
    uint32_t edges;
    do {
        uint32_t planted = 0;
        if (plants)
            planted = rng_below(dice, (uint64_t)n + 2) <= part ? n - part : part;
        grow(kind, planted, dice, drawn);
        edges = 0;
        for (uint32_t node = 1; node < n; node++)
            edges += splits_off(drawn->size[node], n, part);
    } while (edges == 0 || (plants && rng_below(dice, edges) > 0));
}
