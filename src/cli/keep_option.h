/* The option --keep, of solve and convert. */
#ifndef CLI_KEEP_OPTION_H
#define CLI_KEEP_OPTION_H

#include "cli/reading.h"

#define KEEP_OPTION                                                                  \
    {                                                                                \
        "keep", 0, "NAME,...",                                                       \
            "also write these keys or columns of each record;\nNEW=NAME renames one" \
    }

/* Sets the run to keep what the option names, if it was given. `is_ours` says whether a name is one
 * that the command writes already. */
bool read_keep_option(reading *run, const arguments *given,
                      bool (*is_ours)(const reading *run, span name), failure *why);

/* After the run. */
void warn_of_unseen_names(const reading *run);

#endif
