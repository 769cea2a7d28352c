/* The first few distinct names of some kind, each with a NUL after it, in a buffer. */
#ifndef BASE_NAME_SET_H
#define BASE_NAME_SET_H

#include "base/buffer.h"

enum { MOST_NAMES = 10 };

/* A NULL set takes nothing. Without memory, the buffer has failed. */
void name_set_add(buffer *set, span name);
void name_set_merge(buffer *set, span other);

#endif
