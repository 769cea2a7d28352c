/* Wrong: n / 2 is rounded down, so that many nodes lose. */
#include "judge/shipped/contest.h"

static int choose_move(const position *game)
{
    region best = largest_region(game);
    return best.size >= game->n / 2 ? best.entrance : NO_MOVE;
}
