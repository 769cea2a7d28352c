/* treecolor judge validate */
#include "cli/judge.h"
#include "judge/text_validator.h"

static int run_validate(const arguments *given, failure *why)
{
    static const char *const formats[] = {"edges", "text"};
    int is_text = 0;
    protocol judge;
    test_limits limits = {NO_LIMIT, NO_LIMIT, NO_LIMIT};
    if (!argument_protocol(given, &judge, why) ||
        !argument_choice(given, "format", formats, COUNT_OF(formats), &is_text, why) ||
        !argument_count(given, "max-n", 1, NO_LIMIT, &limits.max_n, why) ||
        !argument_count(given, "max-cases", 1, NO_LIMIT, &limits.max_cases, why) ||
        !argument_count(given, "max-total-n", 1, NO_LIMIT, &limits.max_total_n, why) ||
        !write_overview_log(argument(given, "testOverviewLogFileName"), why))
        return EXIT_RUN_FAILED;
    (void)(is_text ? validate_text : validate_edges)(stdin, &limits, why);
    return validator_exit_code(judge, why);
}

const command judge_validate_command = {
    .name = "validate",
    .summary = "Check that the test on standard input obeys the problem's rules.",
    .details = "The bytes must be exact: LF, one final line end, single spaces, and no sign or\n"
               "leading zero. Each tree must be binary, with odd n and the labels 1 to n.\n"
               "\n"
               "Exit code: kattis 42 valid, 43 not; testlib 0 valid, 3 not; 2 the run failed.",
    .options =
        (const option_spec[]){
            {"protocol", 0, "NAME", PROTOCOL_HELP},
            {"format", 0, "FORMAT",
             "edges (the default), with its line T; or text,\nwith three lines a case: the array, "
             "n and x"},
            {"max-n", 0, "N", "the most nodes in a tree; by default there is no limit"},
            {"max-cases", 0, "N", "the most cases"},
            {"max-total-n", 0, "N", "the most nodes in all trees together"},
            {"testset", 0, "NAME", "ignored; testlib's tools pass it"},
            {"group", 0, "NAME", "likewise"},
            {"testOverviewLogFileName", 0, "FILE", "is made, empty, for testlib's tools"},
            {0},
        },
    .run = run_validate,
};
