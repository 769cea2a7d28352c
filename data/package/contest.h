/* Reads the cases, and prints for each what choose_move makes of it. */
#include <stdio.h>
#include <stdlib.h>

enum { NO_MOVE = 0 };

/* One of the parts into which x cuts the tree. */
typedef struct region {
    int size;
    int entrance; /* its node next to x, or NO_MOVE if it is empty */
} region;

typedef struct position {
    int n;
    region left; /* below the child with the smaller label */
    region right;
    region parent;
} position;

typedef struct node {
    int degree;
    int link; /* the XOR of the neighbours that are left, which in the end is the parent */
    int size;
} node;

static int choose_move(const position *game);

static inline region larger(region a, region b)
{
    return b.size > a.size ? b : a;
}

static inline region largest_region(const position *game)
{
    return larger(larger(game->left, game->right), game->parent);
}

static int read_number(void)
{
    int c = getchar();
    while (c != EOF && c < '0')
        c = getchar();
    int value = 0;
    for (; c >= '0'; c = getchar())
        value = value * 10 + (c - '0');
    return value;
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
    position game = {.n = n};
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
        node *nodes = calloc((size_t)n + 1, sizeof *nodes);
        if (!nodes)
            return EXIT_FAILURE;
        read_tree(nodes, n);
        position game = cut_at(nodes, n, x);
        free(nodes);
        int y = choose_move(&game);
        if ((y == NO_MOVE ? printf("NO\n") : printf("YES %d\n", y)) < 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
