#include "package/contest.h"

static int choose_move(const position *game)
{
    region best = larger(game->left, game->parent);
    return 2 * best.size > game->n ? best.entrance : NO_MOVE;
}
