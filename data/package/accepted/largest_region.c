/* Blue takes the node next to x in the largest region, and gets exactly that region. */
#include "package/contest.h"

static int choose_move(const position *game)
{
    region best = largest_region(game);
    return 2 * best.size > game->n ? best.entrance : NO_MOVE;
}
