#include "package/contest.h"

/* Each node adds itself to the size of every subtree that it is in. */
static int choose_move(const position *game)
{
    int *size = zeroed(game->n + 1, sizeof *size);
    for (int start = 1; start <= game->n; start++)
        for (int above = start; above != 0; above = game->nodes[above].link)
            size[above]++;
    region left = {size[game->left.entrance], game->left.entrance};
    region right = {size[game->right.entrance], game->right.entrance};
    region best = larger(larger(left, right), game->parent);
    free(size);
    return 2 * best.size > game->n ? best.entrance : NO_MOVE;
}
