/* Cuts one text on many threads, although where a record ends depends on all that came before.
 *
 * The text arrives in pieces, and each piece has a scout.
 *
 *     sight     parallel   guess a place near the piece's end where a record ends
 *     assign    in order   the text from the last such place up to this one is the scout's stretch
 *     explore   parallel   cut it, from a guessed state: that of a model, between two records
 *     join      in order   if the real cutter is in just that state, take the scout's records
 *
 * Otherwise the real cutter reads the stretch itself. So a wrong guess costs only time, and no row
 * depends on where the pieces end. The model is made from the real cutter, and made again after a
 * miss, since a header may have changed. */
#ifndef PARSE_SCOUT_H
#define PARSE_SCOUT_H

#include <stdatomic.h>

#include "parse/cutter.h"

/* What the scouts of one text share. A zeroed one may be started, many times, and then freed. */
typedef struct scout_party {
    bool has_model;      /* this and the model change only while no scout is out */
    uint64_t offset;     /* these three are `assign`'s: where the next stretch starts, */
    size_t held;         /* how much of it has arrived, */
    bool is_at_boundary; /* and whether a record seems to start there */
    uint64_t hits;       /* these are `join`'s */
    uint64_t misses;
    atomic_bool wants_model; /* send no more scouts until all are back */
    cutter model;
} scout_party;

/* A zeroed one may serve any number of pieces, and then be freed. */
typedef struct scout {
    const char *boundary;
    size_t patience; /* without one: how much may be held back, to wait for a later one */
    bool has_stretch;
    span text;
    uint64_t offset;

    cutter cutter;
    record_list found;
    buffer unread;
} scout;

/* Before the text's first byte. Every byte then goes through party_release or scout_assign. */
void party_start(scout_party *self);

/* While no scout is out. */
void party_learn(scout_party *self, const cutter *from);

/* In place of `assign`, for bytes that get no scout: returns them with all that was held. */
span party_release(scout_party *self, span added);

/* These three are only for a party that has a model. */
void scout_sight(scout *self, const scout_party *party, span piece);

/* Returns the bytes that the cutter is to see next. They may start before the piece, and the text
 * from there on must stay in place until they are joined. */
span scout_assign(scout *self, scout_party *party, span piece);

/* `memory` lasts as long as the records that it will be joined to. */
void scout_explore(scout *self, const scout_party *party, arena *memory);

/* Call it just before cutter_cut, with the same text. */
void scout_join(scout *self, scout_party *party, cutter *real, span text, record_list *out);

void party_free(scout_party *self);
void scout_free(scout *self);

#endif
