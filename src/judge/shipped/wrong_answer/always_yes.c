/* Wrong: trusts that blue wins whenever blue can move. */
#include "judge/shipped/contest.h"

static int choose_move(const position *game)
{
    return largest_region(game).entrance;
}
