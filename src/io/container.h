/* Tells from a file's first bytes what it is wrapped in. */
#ifndef IO_CONTAINER_H
#define IO_CONTAINER_H

#include "base/span.h"

typedef enum container {
    CONTAINER_NONE,
    CONTAINER_GZIP,
    CONTAINER_ZSTD,
    CONTAINER_XZ,
    CONTAINER_BZIP2,
    CONTAINER_ZIP,
    CONTAINER_TAR
} container;

enum { CONTAINER_PROBE = 512 };

container container_of(span start);
/* For a file of a known kind that cannot be read: what it is, and the cure. Else NULL. */
const char *cause_for_foreign_file(span start);

const char *container_name(container kind);

static inline bool has_members(container kind)
{
    return kind == CONTAINER_ZIP || kind == CONTAINER_TAR;
}

#endif
