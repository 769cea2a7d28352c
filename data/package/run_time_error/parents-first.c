#include "package/numbers.h"

/* Returns blue's move. `order` has the nodes as they were met, and so each after its parent. */
static int choose_move(const int *order, const int *parent, int n, int x)
{
    int *below = zeroed(n + 1, sizeof *below);
    int y = NO_MOVE;
    for (int i = n - 1; i > 0; i--) {
        int size = below[order[i]] + 1;
        below[parent[order[i]]] += size;
        if (parent[order[i]] == x && 2 * size > n)
            y = order[i];
    }
    if (2 * (n - 1 - below[x]) > n)
        y = parent[x];
    free(below);
    return y;
}

int main(void)
{
    for (int cases = read_number(); cases > 0; cases--) {
        int n = read_number();
        int x = read_number();
        int *order = zeroed(n + 1, sizeof *order);
        int *parent = zeroed(n + 1, sizeof *parent);
        parent[1] = 1;
        for (int i = 1; i < n; i++) {
            int u = read_number();
            int v = read_number();
            if (!parent[u] && !parent[v])
                abort();
            order[i] = parent[u] ? v : u;
            parent[order[i]] = u + v - order[i];
        }
        print_answer(choose_move(order, parent, n, x));
        free(order);
        free(parent);
    }
    return EXIT_SUCCESS;
}
