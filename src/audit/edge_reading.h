/* Solutions that do not root the tree, but guess each edge's parent from how it is written. */
#ifndef AUDIT_EDGE_READING_H
#define AUDIT_EDGE_READING_H

#include "parse/entries.h"

typedef enum parent_guess {
    GUESS_BY_CHILD, /* edge i has the child i + 1, and as parent its first end that is not that */
    GUESS_FIRST,
    GUESS_SECOND,
    GUESS_SMALLER,
    PARENT_GUESSES
} parent_guess;

/* Without memory these mean nothing, and the arena has failed. */

/* The verdict of one that counts what it can reach below each supposed child of x, and takes all
 * other nodes for the parent's region. */
bool wins_by_guess(parent_guess guess, const written_edge *edges, const outcome *game,
                   arena *memory);

/* Whether each edge has an end that is the root, or is in an earlier edge. */
bool go_down_from_root(const written_edge *edges, uint32_t n, arena *memory);

#endif
