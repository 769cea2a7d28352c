/* Inputs that can be read again and again. What is no file already goes into a nameless one in
 * TMPDIR, which stays open until the process ends, and so vanishes however that happens. */
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include "io/listing.h"

/* Replaces the inputs with what `treecolor gen --size SIZE` writes, and lists the same in gzip. */
bool use_own_corpus(listing *inputs, listing *in_gzip, uint64_t size, unsigned threads,
                    failure *why);

/* Replaces standard input and any pipes with copies. */
bool copy_streams(listing *inputs, failure *why);

#endif
