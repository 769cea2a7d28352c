/* treecolor judge */
#include "cli/judge.h"

#include <stdlib.h>

#include "cli/command.h"
#include "judge/package_options.h"

bool argument_style(const arguments *given, answer_style *style, failure *why)
{
    const char *const names[] = {style_name(STYLE_BOOL), style_name(STYLE_YESNO),
                                 style_name(STYLE_MOVE)};
    int chosen = STYLE_BOOL;
    bool is_known = argument_choice(given, "style", names, COUNT_OF(names), &chosen, why);
    *style = (answer_style)chosen;
    return is_known;
}

bool argument_seconds(const arguments *given, const char *name, double *seconds, failure *why)
{
    enum { MOST_SECONDS = 86400 };
    const char *text = argument(given, name);
    char *end = NULL;
    if (text)
        *seconds = strtod(text, &end);
    return !text || (*end == '\0' && *seconds >= 0.001 && *seconds <= (double)MOST_SECONDS) ||
           fail(why, FAILURE_USAGE, "--%s must be seconds, from 0.001 to %d, not '%s'", name,
                MOST_SECONDS, text);
}

bool argument_protocol(const arguments *given, protocol *judge, failure *why)
{
    static const char *const names[] = {
        [PROTOCOL_KATTIS] = "kattis", [PROTOCOL_TESTLIB] = "testlib"};
    int chosen = 0;
    bool is_known = argument(given, "protocol")
                        ? argument_choice(given, "protocol", names, COUNT_OF(names), &chosen, why)
                        : fail(why, FAILURE_USAGE, "--protocol is needed: kattis or testlib");
    *judge = (protocol)chosen;
    return is_known;
}

const command judge_command = {
    .name = "judge",
    .summary = "Write problem packages, check tests and outputs, and judge solutions.",
    .subcommands =
        (const command *const[]){
            &judge_answer_command,
            &judge_validate_command,
            &judge_check_command,
            &judge_package_command,
            &judge_run_command,
            NULL,
        },
};
