/* Wrong: trusts that the first player always wins. */
#include "judge/shipped/contest.h"

static int choose_move(const position *game)
{
    (void)game;
    return NO_MOVE;
}
