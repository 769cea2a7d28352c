/* A game played out: who gets which node, and in what order. */
#ifndef EXPLAIN_PLAY_H
#define EXPLAIN_PLAY_H

#include "game/tree.h"

typedef enum player { RED, BLUE } player;

typedef struct play {
    uint8_t *owner;     /* the player, for each node */
    uint32_t *moves[2]; /* each player's nodes, in the order in which it takes them */
    uint32_t scores[2]; /* how many those are */
    uint32_t border;    /* the lower end of the edge where they meet */
} play;

/* Best play once red has the node `x`, and blue the other node `y`: they race towards each other,
 * and then each takes what lies behind it. Returns false without memory. */
bool play_out(play *self, const tree *board, uint32_t x, uint32_t y, arena *memory);

#endif
