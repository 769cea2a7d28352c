#include "cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "cli/command.h"
#include "io/descriptor.h"

static const int stopping[] = {SIGINT, SIGTERM};

static bool is_ignored(int number)
{
    struct sigaction now;
    return sigaction(number, NULL, &now) == 0 && now.sa_handler == SIG_IGN;
}

static sigset_t interrupt_alone(void)
{
    sigset_t set;
    (void)sigemptyset(&set);
    (void)sigaddset(&set, SIGINT);
    return set;
}

static void die_if_from_terminal(const siginfo_t *sent)
{
    if (sent->si_signo != SIGINT || sent->si_code != SI_KERNEL)
        return;
    sigset_t interrupt = interrupt_alone();
    (void)signal(SIGINT, SIG_DFL);
    (void)raise(SIGINT);
    (void)pthread_sigmask(SIG_UNBLOCK, &interrupt, NULL);
}

/* There is nothing to tidy: an output has its name only once it is whole, a folder is marked
 * while its files get theirs, and temporary files have none. Leaving at once cannot hang on a
 * thread that waits for input. */
static void stop(int number, siginfo_t *sent, void *context)
{
    static const char message[] = "treecolor: interrupted; the output is incomplete\n";
    (void)number;
    (void)context;
    if (isatty(STDERR_FILENO)) /* leave the line of the progress bar */
        (void)write_all(STDERR_FILENO, "\n", 1);
    (void)write_all(STDERR_FILENO, message, sizeof message - 1);
    die_if_from_terminal(sent);
    _exit(EXIT_RUN_FAILED);
}

void signals_handle(void)
{
    struct sigaction action = {.sa_sigaction = stop, .sa_flags = SA_SIGINFO};
    (void)sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (!is_ignored(stopping[i]))
            (void)sigaction(stopping[i], &action, NULL);
    /* These two become errors of the write that caused them. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void signals_defer(void)
{
    sigset_t deferred;
    (void)sigemptyset(&deferred);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (!is_ignored(stopping[i]))
            (void)sigaddset(&deferred, stopping[i]);
    (void)pthread_sigmask(SIG_BLOCK, &deferred, NULL);
}

void signals_finish(void)
{
    sigset_t interrupt = interrupt_alone();
    siginfo_t sent;
    if (!is_ignored(SIGINT) && sigtimedwait(&interrupt, &sent, &(struct timespec){0}) == SIGINT)
        die_if_from_terminal(&sent);
}
