/* Pairs each test NAME.in with its answer file, NAME.ans or else NAME.out. */
#ifndef IO_ANSWER_FILES_H
#define IO_ANSWER_FILES_H

#include "io/listing.h"

static inline bool is_named_as_test(span name)
{
    return has_ending(name, ".in");
}

static inline bool is_named_as_answers(span name)
{
    return has_ending(name, ".ans") || has_ending(name, ".out");
}

/* The NAME of either. */
static inline span stem_of(span name)
{
    name = without_compression_ending(name);
    return (span){name.at, name.length - ending_of(name).length};
}

/* The path of the answer file beside a test, or NULL. It may be compressed only as the test is. */
const char *find_answer_file(const char *test, arena *memory);

/* Gives each listed test its answer file, which is then neither an input nor left out. */
bool listing_pair_answers(listing *inputs, failure *why);

#endif
