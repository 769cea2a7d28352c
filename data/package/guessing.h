/* Never roots the tree, but trusts guess_edge to say which end of an edge is the parent. */
#include "package/numbers.h"

typedef struct edge {
    int parent;
    int child;
} edge;

/* For the edge "u v", which is the case's number-th, from 1. */
static edge guess_edge(int number, int u, int v);

typedef struct graph {
    edge *edges;
    int *first; /* of each node's edges to its children */
    int *next;  /* after each edge */
    int *queue;
} graph;

static int count_below(const graph *tree, int top, int x)
{
    int count = top != x;
    tree->queue[0] = top;
    for (int done = 0; done < count; done++)
        for (int at = tree->first[tree->queue[done]]; at != 0; at = tree->next[at])
            if (tree->edges[at].child != x)
                tree->queue[count++] = tree->edges[at].child;
    return count;
}

static int choose_move(const graph *tree, int n, int x)
{
    int above = n - 1;
    for (int at = tree->first[x]; at != 0; at = tree->next[at]) {
        int size = count_below(tree, tree->edges[at].child, x);
        if (2 * size > n)
            return tree->edges[at].child;
        above -= size;
    }
    int parent = 1;
    for (int at = 1; at < n; at++)
        if (tree->edges[at].child == x)
            parent = tree->edges[at].parent;
    return 2 * above > n ? parent : NO_MOVE;
}

int main(void)
{
    for (int cases = read_number(); cases > 0; cases--) {
        int n = read_number();
        int x = read_number();
        graph tree = {zeroed(n, sizeof(edge)), zeroed(n + 1, sizeof(int)), zeroed(n, sizeof(int)),
                      zeroed(n, sizeof(int))};
        for (int number = 1; number < n; number++) {
            int u = read_number();
            edge guess = tree.edges[number] = guess_edge(number, u, read_number());
            tree.next[number] = tree.first[guess.parent];
            tree.first[guess.parent] = number;
        }
        print_answer(choose_move(&tree, n, x));
        free(tree.edges);
        free(tree.first);
        free(tree.next);
        free(tree.queue);
    }
    return EXIT_SUCCESS;
}
