/* --shard K/N */
#ifndef CLI_SHARD_H
#define CLI_SHARD_H

#include "cli/command.h"
#include "io/listing.h"

/* Narrows `inputs` to the shard that was asked for, if any, and says whether it is the first. */
bool keep_shard(listing *inputs, const arguments *given, bool *is_first, failure *why);

#endif
