/* Runs jobs through serial and parallel steps, and delivers them in order.
 *
 *     plan -> fetch -> cut -> work -> number -> render -> deliver
 *
 * Work comes in numbered lanes, each a sequence of jobs. Fetch, work and render run on many jobs
 * at once. Plan, cut, number and deliver take one job of a lane at a time, in order. No thread has
 * a role: each takes whichever step is most urgent, so any number of threads will do, even one.
 *
 * The earliest unfinished lane is the head. Later lanes start only when a thread would otherwise
 * sleep, which is what lets several streams that cannot be split be read at the same time.
 *
 * Memory is bounded because planning pauses while a lane has too many jobs in flight, or too many
 * bytes by their `weight`. The head answers only for its own jobs, so nothing can starve it. */
#ifndef SCHED_SCHED_H
#define SCHED_SCHED_H

#include <stdbool.h>
#include <stddef.h>

#include "base/failure.h"

enum { SCHED_MAX_THREADS = 1024 };

typedef enum sched_step {
    STEP_PLAN,
    STEP_FETCH,
    STEP_CUT,
    STEP_WORK,
    STEP_NUMBER,
    STEP_RENDER,
    STEP_DELIVER,
    STEP_COUNT
} sched_step;

/* What a step says of its job. */
typedef enum sched_outcome {
    SCHED_NEXT,  /* on to the next step */
    SCHED_READY, /* from plan: it needs no fetch or cut */
    SCHED_LAST,  /* from plan, with no fetch pending: as READY, and the lane has no more jobs */
    SCHED_EMPTY, /* from plan or cut: there is nothing in it, so recycle it */
    SCHED_WAIT,  /* from plan or deliver: ask again when no fetch is pending, or else as the head */
    SCHED_FAIL   /* stop the run; the step has filled in `why` */
} sched_outcome;

/* The first member of the caller's job. A job starts zeroed, and is recycled as it was left. */
typedef struct sched_job {
    size_t weight; /* the bytes that it holds until it is rendered; set by plan or cut */
} sched_job;

/* What a step knows of its surroundings. */
typedef struct sched_turn {
    unsigned worker; /* below `threads`, and no two steps run with the same one */
    size_t lane;
    size_t slot;        /* below sched_slots(), and no two unfinished lanes have the same one */
    bool fetch_pending; /* some job of the lane is planned but not yet cut */
    bool is_head;       /* if not, deliver must set the job's output aside or wait; a lane's last
                           job is only ever delivered as the head */
    failure *why;
} sched_turn;

typedef struct sched_task {
    void *context;
    size_t lanes;
    unsigned threads;
    unsigned width; /* optional: sched_width(threads), or more in order to crowd them */
    size_t job_size;
    void (*free_job)(void *context, sched_job *job); /* frees what the job holds */
    void (*on_failure)(void *context);               /* optional: hurries steps that may block */
    /* Only plan is required. */
    sched_outcome (*steps[STEP_COUNT])(void *context, sched_job *job, const sched_turn *turn);
} sched_task;

typedef struct sched_times {
    unsigned threads; /* as granted */
    unsigned width;
    double elapsed;             /* seconds by the clock */
    double in_step[STEP_COUNT]; /* seconds, summed over the threads, like the rest */
    double choosing;            /* in the scheduler itself, which is serial */
    double idle;
} sched_times;

static inline bool sched_step_is_serial(sched_step step)
{
    return step != STEP_FETCH && step != STEP_WORK && step != STEP_RENDER;
}

static inline size_t sched_slots(unsigned threads)
{
    return 2 * (size_t)threads;
}

/* OMP_NUM_THREADS if that is set, else the processors that this process may use. */
unsigned sched_default_threads(void);

/* How many of `threads` have a processor. No more than these take steps at once, since the rest
 * could only interrupt them and fill the cache. */
unsigned sched_width(unsigned threads);

/* Returns when every lane is delivered, or false after the first failure. `times` may be NULL. */
bool sched_run(const sched_task *task, sched_times *times, failure *why);

#endif
