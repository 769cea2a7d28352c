/* Makes pieces of BGZF blocks, which state their size and their length. */
#ifndef IO_GZIP_BGZF_READER_H
#define IO_GZIP_BGZF_READER_H

#include "io/gzip/inflater.h"
#include "io/gzip/input.h"

enum { HEADER_PROBE = 60 }; /* a header with more subfields than fit is read, not claimed */

/* Set the first two; the rest starts zeroed. */
typedef struct bgzf_reader {
    gzip_input *input;
    const inflater *inflater;
    size_t last_length; /* of the text of the block that was claimed last */

    /* The last four bytes of a claimed block, and what follows them at `probe_offset`. */
    char probe[4 + HEADER_PROBE];
    size_t probe_length;
    uint64_t probe_offset;
} bgzf_reader;

/* The input must be between members. Anything odd is not claimed, and so is left to be read, and
 * named, as any other gzip is. */
bool bgzf_claim(bgzf_reader *self, size_t wanted, piece *claimed);

#endif
