/* Writes one gzip member whose blocks refer back across the whole text, as `gzip -6` does. Like
 * pigz, it compresses slices on several threads, and the bytes do not depend on how many. */
#ifndef BENCH_ORDINARY_GZIP_H
#define BENCH_ORDINARY_GZIP_H

#include <stdint.h>

#include "base/failure.h"

/* From the first `size` bytes of one open file to the end of another. */
bool write_ordinary_gzip(int from, uint64_t size, int to, unsigned threads, failure *why);

#endif
