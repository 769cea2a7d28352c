#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "judge/kit/validator.h"

typedef struct validator_call {
    test_limits limits;
    const char *overview_log;
} validator_call;

static bool read_limit(const char *option, const char *text, uint64_t *limit, failure *why)
{
    errno = 0;
    *limit = strtoull(text, NULL, 10);
    return (text[strspn(text, "0123456789")] == '\0' && *limit > 0 && errno == 0) ||
           fail(why, FAILURE_USAGE, "%s must be a whole number from 1, not '%s'", option, text);
}

/* Polygon names the group of a test. The number in that name is its subtask. */
static void limit_to_group(const char *name, test_limits *limits)
{
    static const uint64_t max_n_of[] = {MAX_N, SUBTASK_MAX_N};
    unsigned long number = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    if (number < sizeof max_n_of / sizeof *max_n_of && max_n_of[number] < limits->max_n)
        limits->max_n = max_n_of[number];
}

static bool take_option(validator_call *call, const char *option, const char *value, failure *why)
{
    if (strcmp(option, "--max-n") == 0)
        return read_limit(option, value, &call->limits.max_n, why);
    if (strcmp(option, "--max-cases") == 0)
        return read_limit(option, value, &call->limits.max_cases, why);
    if (strcmp(option, "--max-total-n") == 0)
        return read_limit(option, value, &call->limits.max_total_n, why);
    if (strcmp(option, "--group") == 0)
        limit_to_group(value, &call->limits);
    else if (strcmp(option, "--testOverviewLogFileName") == 0)
        call->overview_log = value;
    else if (strncmp(option, "--test", strlen("--test")) != 0) /* --testset, and testlib's others */
        return fail(why, FAILURE_USAGE, "there is no option %s", option);
    return true;
}

static bool read_options(int argc, char **argv, validator_call *call, failure *why)
{
    for (int i = 1; i < argc; i++) {
        const char *option = argv[i];
        char *sign = strchr(argv[i], '=');
        if (sign)
            *sign = '\0';
        else if (++i == argc)
            return fail(why, FAILURE_USAGE, "%s is no option with a value", option);
        if (!take_option(call, option, sign ? sign + 1 : argv[i], why))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    validator_call call = {{MAX_N, MAX_CASES, MAX_TOTAL_N}, NULL};
    failure why = NO_FAILURE;
    if (!read_options(argc, argv, &call, &why) || !write_overview_log(call.overview_log, &why) ||
        !validate_edges(stdin, &call.limits, &why))
        (void)fprintf(stderr, "FAIL %s\n", why.message);
    return validator_exit_code(PROTOCOL, &why);
}
