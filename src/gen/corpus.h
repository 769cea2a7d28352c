/* Writes a corpus: cases 0, 1, 2 ... of a recipe, drawn and compressed on all threads.
 *
 * Memory grows with the largest case and with the threads, but not with the corpus. */
#ifndef GEN_CORPUS_H
#define GEN_CORPUS_H

#include "gen/plan.h"

/* Writes nothing if the recipe cannot be met. `edges` must not be sized. */
bool corpus_write(const corpus_plan *plan, failure *why);

#endif
