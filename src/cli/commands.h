/* Every command. Each is defined in the file of its name. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/command.h"

extern const command solve_command;
extern const command convert_command;
extern const command gen_command;
extern const command judge_command;
extern const command audit_command;
extern const command explain_command;
extern const command bench_command;

#endif
