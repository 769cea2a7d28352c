/* Wrong: misses a win by a single node. */
#include "judge/shipped/contest.h"

static int choose_move(const position *game)
{
    region best = largest_region(game);
    return best.size > game->n / 2 + 1 ? best.entrance : NO_MOVE;
}
