#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "base/buffer.h"
#include "cli/command.h"

/* Appends a command's help. `path` is how it is called; `known` lists its options. */
void help_append(const command *shown, const char *path, const arguments *known, buffer *to);

#endif
