/* Knows the CSV that `solve` writes, which is no input. */
#ifndef BATCH_SNIFF_H
#define BATCH_SNIFF_H

#include "batch/settings.h"

/* Whether `text` starts with our header of two columns or more, or with a row of our default
 * columns. */
bool starts_like_results(span text);

/* The same for a file, compressed or not, and for one column too. Fails only without memory. */
bool sniff_results(const settings *options, const char *path, bool *is_results, failure *why);

#endif
