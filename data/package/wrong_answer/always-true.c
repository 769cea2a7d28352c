#include "package/contest.h"

static int choose_move(const position *game)
{
    return largest_region(game).entrance;
}
