#include "package/contest.h"

static int choose_move(const position *game)
{
    (void)game;
    return NO_MOVE;
}
