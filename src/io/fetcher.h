/* Brings the text of claimed pieces. Each worker has a fetcher of its own. */
#ifndef IO_FETCHER_H
#define IO_FETCHER_H

#include "io/inflater.h"
#include "io/stream.h"

/* Set `inflater`; the rest starts zeroed. */
typedef struct fetcher {
    const inflater *inflater;
    void *state;
    buffer stored;
} fetcher;

/* Writes at most the piece's length, and returns how much. Less comes with a failure in `why`. */
size_t fetch_piece(fetcher *self, const piece *claimed, char *to, failure *why);

void fetcher_free(fetcher *self);

#endif
