#include "package/contest.h"

static int choose_move(const position *game)
{
    region best = largest_region(game);
    return best.size > game->n / 2 + 1 ? best.entrance : NO_MOVE;
}
