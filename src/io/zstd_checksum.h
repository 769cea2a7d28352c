#ifndef IO_ZSTD_CHECKSUM_H
#define IO_ZSTD_CHECKSUM_H

#include "base/buffer.h"

/* Gives one zstd frame the checksum of its text, unless it has one. libarchive 3.6 writes none and
 * has no option for it, and without one a flipped bit reads back as other cases. */
void zstd_add_checksum(buffer *frame, span text);

#endif
