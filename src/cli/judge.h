/* The commands below `judge`, and the options that they share. */
#ifndef CLI_JUDGE_H
#define CLI_JUDGE_H

#include "cli/command.h"
#include "judge/kit/protocol.h"
#include "judge/kit/style.h"

extern const command judge_answer_command;
extern const command judge_validate_command;
extern const command judge_check_command;
extern const command judge_package_command;
extern const command judge_run_command;

#define STYLE_HELP                                                                                \
    "bool (true or false; the default), yesno (YES or NO),\nor move (YES and a winning node, or " \
    "NO)"
#define PROTOCOL_HELP "kattis (also DOMjudge) or testlib (also Polygon and oj)"

bool argument_style(const arguments *given, answer_style *style, failure *why);
/* Leaves *seconds alone if the option was not given. */
bool argument_seconds(const arguments *given, const char *name, double *seconds, failure *why);

bool argument_protocol(const arguments *given, protocol *judge, failure *why);

#endif
