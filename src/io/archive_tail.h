/* Watches the bytes of an archive go by, to judge afterwards whether it ended as it should. */
#ifndef IO_ARCHIVE_TAIL_H
#define IO_ARCHIVE_TAIL_H

#include <stdint.h>

#include "io/container.h"

/* A zip's end record, with the longest comment. */
enum { ZIP_END_SIZE = 22, ARCHIVE_TAIL_SIZE = ZIP_END_SIZE + 0xFFFF };

/* Starts zeroed. */
typedef struct archive_tail {
    uint64_t length;
    uint64_t nonzero_length;      /* up to the last byte that is not zero */
    char last[ARCHIVE_TAIL_SIZE]; /* a ring */
} archive_tail;

void archive_tail_add(archive_tail *self, span bytes);

/* What is wrong, or NULL, given where libarchive stopped and how many members it found. */
const char *archive_tail_damage(const archive_tail *self, container kind, uint64_t data_end,
                                uint64_t members);

#endif
