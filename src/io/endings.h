/* What the ending of a name says of a file. Case never matters. */
#ifndef IO_ENDINGS_H
#define IO_ENDINGS_H

#include "io/container.h"

/* From the last dot on, or nothing. */
span ending_of(span name);

/* The compression that an ending such as .gz or .zst names, or CONTAINER_NONE. */
container compression_by_ending(span name);

span without_compression_ending(span name);

/* Whether it ends so, before any compression ending. */
static inline bool has_ending(span name, const char *ending)
{
    return span_is(ending_of(without_compression_ending(name)), ending);
}

#endif
