#include "package/contest.h"

static int choose_move(const position *game)
{
    if (2 * game->parent.size > game->n)
        return game->parent.entrance;
    return game->left.size != game->right.size ? larger(game->left, game->right).entrance : NO_MOVE;
}
