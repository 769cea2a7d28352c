#include "search.h"

#include <stdlib.h>

#include "check.h"

/* Blue's final score from one position, by whose turn it is. */
typedef struct prospects {
    uint8_t red_to_move;
    uint8_t blue_to_move;
} prospects;

/* Sets of nodes are bit masks. */
typedef struct game_table {
    size_t n;
    unsigned touching[1 << SEARCH_MOST_NODES]; /* the neighbours of a set */
    prospects *positions;
} game_table;

static prospects *position(const game_table *table, unsigned red, unsigned blue)
{
    return &table->positions[(size_t)red << table->n | blue];
}

static void note_edges(game_table *table, const model *board)
{
    for (size_t child = 1; child < board->n; child++) {
        size_t parent = (size_t)(board->nodes[child].parent - board->nodes);
        for (unsigned set = 0; set < 1U << board->n; set++)
            table->touching[set] |= (set >> child & 1) << parent | (set >> parent & 1) << child;
    }
}

/* Every position one move later must be known. */
static prospects evaluate(const game_table *table, unsigned red, unsigned blue)
{
    unsigned reds_moves = table->touching[red] & ~(red | blue);
    unsigned blues_moves = table->touching[blue] & ~(red | blue);
    uint8_t least = UINT8_MAX;
    uint8_t most = (uint8_t)__builtin_popcount(blue);
    for (unsigned moves = reds_moves; moves; moves &= moves - 1) {
        uint8_t score = position(table, red | (moves & -moves), blue)->blue_to_move;
        least = score < least ? score : least;
    }
    for (unsigned moves = blues_moves; moves; moves &= moves - 1) {
        uint8_t score = position(table, red, blue | (moves & -moves))->red_to_move;
        most = score > most ? score : most;
    }
    if (!reds_moves) /* red passes */
        return (prospects){most, most};
    return (prospects){least, blues_moves ? most : least};
}

searched_game search_game(const model *board)
{
    REQUIRE(board->n <= SEARCH_MOST_NODES);
    game_table table = {.n = board->n,
                        .positions = must_allocate((size_t)1 << 2 * board->n, sizeof(prospects))};
    note_edges(&table, board);

    /* A move makes one set a larger number, so counting down meets later positions first. */
    unsigned all = (1U << board->n) - 1;
    for (unsigned red = all; red > 0; red--)
        for (unsigned blue = all & ~red; blue > 0; blue = (blue - 1) & ~red)
            *position(&table, red, blue) = evaluate(&table, red, blue);

    searched_game game = {0};
    for (size_t x = 0; x < board->n; x++)
        for (size_t y = 0; y < board->n; y++)
            game.blue_score[x][y] = x == y ? 0 : position(&table, 1U << x, 1U << y)->red_to_move;
    free(table.positions);
    return game;
}
