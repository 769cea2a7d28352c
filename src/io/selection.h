/* Which files of a directory or an archive are inputs, and a note of those that are not. */
#ifndef IO_SELECTION_H
#define IO_SELECTION_H

#include <stdint.h>

#include "base/buffer.h"

/* The usual ones, for messages. */
#define INPUT_ENDINGS ".jsonl, .json, .txt, .csv or .in"

/* Why the file at `path`, relative to its directory or archive, is left out; NULL if it is not. */
const char *reason_to_leave_out(span path);

/* `name` without a compression ending such as .gz. */
span without_compression_ending(span name);

enum { OMISSIONS_NAMED = 10 };

/* A zeroed one is empty. */
typedef struct omissions {
    uint64_t count;
    buffer named; /* "path (reason)" for the first few, each ending in a NUL */
} omissions;

bool omissions_add(omissions *self, span path, const char *reason);

/* Adds `count` more, of which `named` names the first. */
bool omissions_merge(omissions *self, uint64_t count, span named);

#endif
