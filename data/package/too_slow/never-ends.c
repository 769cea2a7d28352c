/* Too slow under any limit: it has the right answers, but then waits for more input for ever. */
#include "package/contest.h"

static void wait_for_more(void)
{
    while (getchar() != '\n')
        ;
}

static int choose_move(const position *game)
{
    static int cases;
    if (cases++ == 0 && atexit(wait_for_more) != 0)
        exit(EXIT_FAILURE);
    region best = largest_region(game);
    return 2 * best.size > game->n ? best.entrance : NO_MOVE;
}
