/* Finds the word that a mistyped one was meant to be. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include "base/span.h"

/* Start with only `typed` set, and offer each candidate. `best` stays NULL if none is near. */
typedef struct nearest {
    span typed;
    const char *best;
    size_t distance;
} nearest;

void nearest_offer(nearest *self, const char *candidate);

#endif
