#include "package/contest.h"

static int choose_move(const position *game)
{
    region above = {game->n - game->left.size - game->right.size, game->parent.entrance};
    region best = larger(larger(game->left, game->right), above);
    return 2 * best.size > game->n ? best.entrance : NO_MOVE;
}
