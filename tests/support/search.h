/* The game as its rules have it, played out move by move. It knows nothing of regions. */
#ifndef SUPPORT_SEARCH_H
#define SUPPORT_SEARCH_H

#include "model.h"

enum { SEARCH_MOST_NODES = 10 };

typedef struct searched_game {
    uint8_t blue_score[SEARCH_MOST_NODES]
                      [SEARCH_MOST_NODES]; /* by x and y; 0 where they are equal */
} searched_game;

searched_game search_game(const model *board);

#endif
