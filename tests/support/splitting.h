/* Holds our inflating against zlib's.
 *
 * splitting_inflate inflates gzip as a run of many threads might, but on one: prefetch tasks and
 * fetches are put off and taken in a seeded order, so that every way in which they can meet the
 * reader comes up. */
#ifndef SUPPORT_SPLITTING_H
#define SUPPORT_SPLITTING_H

#include "dice.h"
#include "io/gzip/gzip.h"

typedef struct split_setup {
    const inflater *inflater;
    unsigned threads; /* 0 not to split */
    chunk_sizes sizes;
    size_t read_size;
    bool saves_tokens;
    bool is_piped;
    bool waits_for_chunks; /* it never reads on through a chunk that is still to be inflated */
    bool is_auto;          /* as with --gzip-split auto */
    double sleep;          /* then, how many threads seem to sleep */
} split_setup;

typedef struct inflated {
    buffer text; /* the caller frees it */
    failure ending;
    split_report split;
    size_t prefetches;
} inflated;

const inflater *inflater_draw(dice *luck);

/* `block` is about how many bytes the stream's blocks have. Most chunks can then hold one. */
split_setup splitting_draw(size_t block, dice *luck);

inflated splitting_inflate(span bytes, split_setup setup, dice *luck);

/* Checks that the serial inflater makes of raw DEFLATE data just what zlib does: the same text, the
 * same verdict, and the same end. It gets input and room in seeded amounts of up to `most` bytes,
 * in buffers of just that size. It must need zlib's help with damaged data alone, or any fault of
 * our decoder could hide behind that. Returns whether the data is whole. */
bool inflater_check(span data, const inflater *with, size_t most, dice *luck);

/* Like splitting_inflate, but it checks that the text and the failure are as without splitting, and
 * as zlib finds them. Returns the share of the text that came from chunks. */
double splitting_check(span bytes, split_setup setup, dice *luck);

#endif
