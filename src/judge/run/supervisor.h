/* A supervisor is a child process that does one task in a temporary folder of its own, and then
 * leaves neither that folder nor any process behind. So what a solution has used can be told
 * exactly, and no thread is ever running when a process is forked.
 *
 *     the program          only waits; on a signal it ends all below it, and removes their folders
 *       the judge          reads the tests, starts supervisors, and writes the rows
 *         a supervisor     for each compilation, run and shrinking
 *           the solution   in a process group of its own
 *
 * Below the program, the signals that end a run are blocked. A supervisor also gets one if its
 * parent is killed. */
#ifndef JUDGE_RUN_SUPERVISOR_H
#define JUDGE_RUN_SUPERVISOR_H

#include <signal.h>
#include <sys/types.h>

#include "base/failure.h"
#include "judge/run/verdict.h"

typedef bool (*supervisor_task)(void *context, const char *folder, grade *graded, failure *why);

typedef struct supervisor {
    pid_t pid; /* 0 while it is idle */
    struct supervisor_reply *reply;
} supervisor;

/* Its folder is made in `parent_folder`. The task sees `context` as it is now. */
bool supervisor_start(supervisor *self, const char *parent_folder, supervisor_task task,
                      void *context, failure *why);

/* Once waitpid has named it. Returns what the task did. */
bool supervisor_finish(supervisor *self, grade *graded, failure *why);

/* Starts one, and waits for it. */
bool supervisor_call(const char *parent_folder, supervisor_task task, void *context, grade *graded,
                     failure *why);

/* The same for the judge, with a folder in TMPDIR. It fails if a signal comes first. */
bool supervisor_call_judge(supervisor_task task, void *context, grade *graded, failure *why);

/* Fails if one of the signals that end a run has come. */
bool supervisor_check_signals(failure *why);

/* The signals that end a run, and SIGCHLD. */
sigset_t supervisor_signals(void);

/* The descendants are all processes below this one, whichever process group they have moved to.
 * They are found in /proc, which holds for orphans too once this process adopts them. */
typedef struct process_usage {
    size_t processes;
    double seconds;  /* of processor time, with that of those that have ended */
    uint64_t memory; /* resident */
} process_usage;

process_usage descendants_usage(void);

/* Whether any of their threads is running, or waits only for a processor. */
bool descendants_are_runnable(void);

/* Kills them, and waits until none is left. */
void descendants_end(void);

#endif
