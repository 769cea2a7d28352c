/* Wrong: has the right verdict, but takes whichever neighbour of x comes first. */
#include "package/contest.h"

static int choose_move(const position *game)
{
    if (2 * largest_region(game).size <= game->n)
        return NO_MOVE;
    return game->left.size > 0 ? game->left.entrance : game->parent.entrance;
}
