/* The first few distinct names of some kind, as UTF-8 and each with a NUL after it, in a buffer. */
#ifndef BASE_NAME_SET_H
#define BASE_NAME_SET_H

#include "base/buffer.h"

enum { MOST_NAMES = 32 };

/* A NULL set takes nothing. Without memory, the buffer has failed. */
void name_set_add(buffer *set, span name);
void name_set_merge(buffer *set, span other);

/* Takes the next name of a set's text. Returns false after the last. */
bool name_set_take(span *rest, span *name);

#endif
