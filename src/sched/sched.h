/* Runs jobs through a table of steps, and delivers them in order.
 *
 * Work comes in numbered groups, such as the files that are read one after another; each is a
 * sequence of jobs. A parallel step runs on many jobs at once; a serial one takes one job of a
 * group at a time, in order. The first step plans a job and the last delivers it, and both are
 * serial. The steps that follow the plan, up to `ready_step`, fetch what the job needs, and a job
 * may skip them. No thread has a role: each takes whichever step is most urgent, so any number of
 * threads will do, even one.
 *
 * A plan may also make its job a prefetch task: parallel work that is outside the order, so that
 * nothing queues behind it. A plan that needs its result waits.
 *
 * The earliest unfinished group is the head. Later groups start only when a thread
 * would otherwise sleep, which is what lets several streams that cannot be split be read at the
 * same time.
 *
 * Memory is bounded because planning pauses while a group has too many jobs in flight, or
 * too many bytes by their `weight`. The head's limit counts its own jobs alone, so no group
 * can starve it. */
#ifndef SCHED_SCHED_H
#define SCHED_SCHED_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/failure.h"
#include "sched/team.h"

enum { SCHED_MOST_STEPS = 10 };

/* What a step says of its job. */
typedef enum sched_outcome {
    SCHED_NEXT,     /* on to the next step */
    SCHED_READY,    /* before `ready_step`: on to `ready_step` */
    SCHED_PREFETCH, /* from plan: take the prefetch tasks' step, and then recycle it */
    SCHED_LAST,     /* from plan, with nothing pending: as READY, and the group ends */
    SCHED_EMPTY,    /* before `ready_step`: there is nothing in it, so recycle it */
    SCHED_WAIT,     /* from a serial step: ask again as the head. A plan is also asked again after a
                       prefetch task, the last fetch, or the last delivery */
    SCHED_FAIL      /* stop the run; the step has filled in `why` */
} sched_outcome;

/* The first member of the caller's job. A job starts zeroed, and is recycled as it was left. */
typedef struct sched_job {
    size_t weight; /* the bytes that it holds or has reserved; any step may change it */
} sched_job;

/* What a step knows of its surroundings. */
typedef struct sched_turn {
    unsigned worker; /* below `threads`, and no two steps run with the same one */
    size_t group;
    size_t slot;        /* below sched_slots(), and no two unfinished groups have the same one */
    bool starts_group;  /* this is its first plan */
    bool fetch_pending; /* some job of the group is planned, but not yet at `ready_step` */
    bool prefetch_pending;
    bool delivery_pending; /* some other job of the group is under way */
    double now;            /* by clock_seconds */
    double idle;           /* the seconds that threads have slept so far, summed */
    bool is_head; /* if not, deliver must set the job's output aside or wait; a group's last
                     job is only ever delivered as the head */
    failure *why;
} sched_turn;

typedef struct sched_step {
    sched_outcome (*run)(void *context, sched_job *job, const sched_turn *turn);
    bool is_serial;
} sched_step;

typedef struct sched_task {
    void *context;
    size_t groups;
    unsigned threads; /* as team_width gives them */
    size_t job_size;
    const sched_step *steps; /* at most SCHED_MOST_STEPS, with that of the prefetch tasks */
    size_t ready_step;
    size_t last_step; /* prefetch tasks, if there are any, take steps[last_step + 1] */
    void (*free_job)(sched_job *job); /* optional: frees what the job holds */
    atomic_bool *is_cancelled;        /* optional: set on a failure, for steps that may block */
} sched_task;

typedef struct sched_times {
    unsigned threads;                 /* that worked, which may be fewer than were asked for */
    double elapsed;                   /* seconds by the clock */
    double in_step[SCHED_MOST_STEPS]; /* seconds, summed over the threads, like the rest */
    double choosing;                  /* in the scheduler itself, which is serial */
    double idle;
} sched_times;

static inline size_t sched_slots(unsigned threads)
{
    return 2 * (size_t)threads;
}

/* Returns when every group is delivered, or false after the first failure. `times` may be
 * NULL. */
bool sched_run(const sched_task *task, sched_times *times, failure *why);

/* From a step: has `help` called once more, by the next thread that has no serial step to take. It
 * is for work that the caller would otherwise do itself, since an offer may lapse, or give way to a
 * later one. `context` must outlast the run. Outside a step it returns false. */
bool sched_offer(void (*help)(void *context), void *context);

#endif
