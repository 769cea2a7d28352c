/* Decides whether splitting a stream pays, for --gzip-split auto.
 *
 * It costs more work than the ordinary inflater does, by an amount that depends on the stream and
 * the processor; and some streams cannot be split at all. So there are two tests. First the threads
 * are watched, since there must be time to spare. Then the spare threads race the front: they start
 * on chunks some way ahead, and must have one done and proven when the front gets there. A lost
 * race wastes only what would have been slept, and the next comes much later. */
#ifndef IO_GZIP_SPLIT_CHOICE_H
#define IO_GZIP_SPLIT_CHOICE_H

#include "io/gzip/splitting.h"
#include "io/stream.h"

typedef enum split_stage { SPLIT_WATCHING, SPLIT_RACING, SPLIT_WON } split_stage;

/* It starts zeroed. Offsets are in the compressed stream. */
typedef struct split_choice {
    split_stage stage;
    thread_load watched_since;
    uint64_t watched_text;
    uint64_t watch_start;
    uint64_t watch_length;
    uint64_t last_gain; /* where the last chunk ended */
} split_choice;

/* Where the front is, and what lies before it. */
typedef struct split_view {
    uint64_t offset;
    uint64_t text; /* that the ordinary inflater has made */
    uint64_t left; /* UINT64_MAX if that is not known */
    size_t range;  /* of a chunk */
    size_t chunks_ahead;
} split_view;

/* Moves between the stages. Returns true when a race is to start. */
bool split_choice_review(split_choice *self, split_view front, thread_load load,
                         const chunk_sizes *sizes);

/* A chunk that ends at this offset was adopted. */
static inline void split_choice_note_gain(split_choice *self, uint64_t offset)
{
    self->stage = SPLIT_WON;
    self->last_gain = offset;
}

#endif
