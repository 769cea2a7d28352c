/* Reads one test on standard input, and says whether it is valid. */
#include "judge/kit/validator.h"
#include "judge/kit/protocol.h"

int main(void)
{
    const test_limits limits = {.max_n = MAX_N, .max_cases = MAX_CASES, .max_total_n = MAX_TOTAL_N};
    failure why = {0};
    if (!validate_edges(stdin, &limits, &why))
        (void)fprintf(stderr, "%s\n", why.message);
    return validator_exit_code(PROTOCOL, &why);
}
