/* treecolor judge package */
#include <signal.h>

#include "cli/judge.h"
#include "cli/messages.h"
#include "judge/package.h"
#include "judge/secret_tests.h"

/* Judges take the folder's name as the problem's short name. */
static void warn_of_name(const char *folder)
{
    span name = span_of(folder);
    while (name.length > 0 && name.at[name.length - 1] == '/')
        name.length--;
    const char *slash = memrchr(name.at, '/', name.length);
    if (slash)
        name = span_between(slash + 1, span_end(name));
    if (!span_is(name, ".") &&
        strspn(name.at, "abcdefghijklmnopqrstuvwxyz0123456789") < name.length)
        say("judges want only lower-case letters and digits in a package's name; rename '%.*s' "
            "before you import it",
            (int)name.length, name.at);
}

static bool read_order(const arguments *given, package_order *order, failure *why)
{
    static const char *const specs[] = {[SPEC_LEGACY] = "legacy", [SPEC_2025_09] = "2025-09"};
    int spec = 0;
    *order = (package_order){.seed = 1, .max_n = DEFAULT_MAX_N};
    if (given->operand_count != 1)
        return fail(why, FAILURE_USAGE, "name one folder for the package");
    if (!argument_required_choice(given, "spec", specs, &spec, why))
        return false;
    order->spec = (package_spec)spec;
    return argument_count(given, "seed", 0, UINT64_MAX, &order->seed, why) &&
           argument_count(given, "max-n", LEAST_MAX_N, MOST_MAX_N, &order->max_n, why);
}

/* They would end the program at once, and leave half a package. */
static void defer_signals(void)
{
    sigset_t deferred;
    (void)sigemptyset(&deferred);
    (void)sigaddset(&deferred, SIGINT);
    (void)sigaddset(&deferred, SIGTERM);
    (void)pthread_sigmask(SIG_BLOCK, &deferred, NULL);
}

static int run_package(const arguments *given, failure *why)
{
    defer_signals();
    package_order order;
    if (!read_order(given, &order, why) || !package_write(given->operands[0], &order, why))
        return EXIT_RUN_FAILED;
    warn_of_name(given->operands[0]);
    return EXIT_ALL_OK;
}

const command judge_package_command = {
    .name = "package",
    .operands = "DIR",
    .summary = "Write a problem package: statement, tests, validator, checker, solutions.",
    .details = "DIR must be new or empty. The tests are in the edges format, and the answers in\n"
               "the move style. The same options give the same package.",
    .options =
        (const option_spec[]){
            {"spec", 0, "VERSION",
             "legacy (Kattis's verifyproblem, DOMjudge)\nor 2025-09 (BAPCtools)"},
            {"seed", 0, "S", "default 1"},
            {"max-n", 0, "N", "the most nodes in a tree, from 5; default 199999"},
            {0},
        },
    .run = run_package,
};
