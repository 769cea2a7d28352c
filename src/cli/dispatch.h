/* From the words of a command line to a running command. */
#ifndef CLI_DISPATCH_H
#define CLI_DISPATCH_H

#include "cli/command.h"

/* Finds the command that `argv` names below `root`, runs it, and returns the exit code. */
int command_dispatch(const command *root, int argc, char **argv);

#endif
