/* Reads the cases, and prints for each what choose_move makes of it. */
#include "package/numbers.h"

/* One of the parts into which x cuts the tree. */
typedef struct region {
    int size;
    int entrance; /* its node next to x, or NO_MOVE if it is empty */
} region;

typedef struct node {
    int degree;
    int link; /* the XOR of the neighbours that are left, which in the end is the parent */
    int size;
} node;

typedef struct position {
    int n;
    region left; /* below the child with the smaller label */
    region right;
    region parent;
    const node *nodes; /* by label */
} position;

static int choose_move(const position *game);

static inline region larger(region a, region b)
{
    return b.size > a.size ? b : a;
}

static inline region largest_region(const position *game)
{
    return larger(larger(game->left, game->right), game->parent);
}

/* Finds parents and sizes by peeling leaves, since a path may be too deep for recursion. */
static void read_tree(node *nodes, int n)
{
    for (int i = 1; i < n; i++) {
        int u = read_number();
        int v = read_number();
        nodes[u].degree++;
        nodes[u].link ^= v;
        nodes[v].degree++;
        nodes[v].link ^= u;
    }
    for (int start = 2; start <= n; start++) {
        for (int leaf = start; leaf != 1 && nodes[leaf].degree == 1; leaf = nodes[leaf].link) {
            node *parent = &nodes[nodes[leaf].link];
            nodes[leaf].degree = 0;
            parent->size += ++nodes[leaf].size;
            parent->degree--;
            parent->link ^= leaf;
        }
    }
}

static position cut_at(const node *nodes, int n, int x)
{
    position game = {.n = n, .nodes = nodes};
    for (int v = 2; v <= n; v++)
        if (nodes[v].link == x)
            *(game.left.size == 0 ? &game.left : &game.right) = (region){nodes[v].size, v};
    game.parent = (region){n - 1 - game.left.size - game.right.size, nodes[x].link};
    return game;
}

int main(void)
{
    for (int cases = read_number(); cases > 0; cases--) {
        int n = read_number();
        int x = read_number();
        node *nodes = zeroed(n + 1, sizeof *nodes);
        read_tree(nodes, n);
        position game = cut_at(nodes, n, x);
        print_answer(choose_move(&game));
        free(nodes);
    }
    return EXIT_SUCCESS;
}
