/* The option --size, of the commands that make a corpus. */
#ifndef CLI_SIZE_OPTION_H
#define CLI_SIZE_OPTION_H

#include "base/number.h"
#include "cli/command.h"

/* Leaves *bytes alone if the option was not given. */
static inline bool read_size_option(const arguments *given, uint64_t *bytes, failure *why)
{
    const char *text = argument(given, "size");
    return !text || number_parse_size(text, bytes) ||
           fail(why, FAILURE_USAGE, "--size must be a size such as 64M or 2G, not '%s'", text);
}

#endif
