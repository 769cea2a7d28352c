/* A keeper is a child process that does one task in a temporary folder of its own, and then leaves
 * neither that folder nor any process behind. So what a solution has used can be told exactly, and
 * no thread is ever running when a process is forked.
 *
 *     the program          only waits; on a signal it ends all below it, and removes their folders
 *       the judge          reads the tests, starts keepers, and writes the rows
 *         a keeper         for each compilation, run and shrinking
 *           the solution   in a process group of its own
 *
 * Below the program, the signals that end a run are blocked. A keeper also gets one if its parent
 * is killed. */
#ifndef JUDGE_RUN_KEEPER_H
#define JUDGE_RUN_KEEPER_H

#include <signal.h>
#include <sys/types.h>

#include "base/failure.h"
#include "judge/run/verdict.h"

typedef bool (*keeper_task)(void *context, const char *folder, grade *graded, failure *why);

typedef struct keeper {
    pid_t pid; /* 0 while it is idle */
    struct keeper_reply *reply;
} keeper;

/* Its folder is made in `parent_folder`. The task sees `context` as it is now. */
bool keeper_start(keeper *self, const char *parent_folder, keeper_task task, void *context,
                  failure *why);

/* Once waitpid has named it. Returns what the task did. */
bool keeper_finish(keeper *self, grade *graded, failure *why);

/* Starts one, and waits for it. */
bool keeper_call(const char *parent_folder, keeper_task task, void *context, grade *graded,
                 failure *why);

/* The same for the judge, with a folder in TMPDIR. It fails if a signal comes first. */
bool keeper_call_judge(keeper_task task, void *context, grade *graded, failure *why);

/* The signals that end a run, and SIGCHLD. */
sigset_t keeper_signals(void);

#endif
