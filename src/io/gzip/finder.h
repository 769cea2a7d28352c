/* Guesses where a block starts, in the middle of a gzip stream.
 *
 * Two kinds of start can be told from noise: a dynamic block that is not its stream's last, by its
 * header; and the first block of a member, by the gzip header before it. */
#ifndef IO_GZIP_FINDER_H
#define IO_GZIP_FINDER_H

#include <stdint.h>

#include "base/span.h"
#include "io/gzip/kernel.h"

#define NO_BLOCK SIZE_MAX

/* The bit of the first such start in the first `range` bytes of `input`, or NO_BLOCK. */
size_t find_block(const chunk_kernel *with, span input, size_t range);

#endif
