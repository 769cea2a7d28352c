#include "sched/sched.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/cpu.h"

enum { PLAN = 0 };
enum { JOBS_PER_THREAD = 4, BYTES_PER_THREAD = 16 << 20 };

/* The scheduler's side of a job, and then the job. */
typedef struct job_slot {
    struct job_slot *older; /* in its group */
    struct job_slot *next;  /* the same, or among the spare ones */
    struct job_slot *next_runnable;
    uint64_t number; /* in the order of planning */
    size_t step;
    size_t weight;
    bool running;
    bool is_last;
    bool awaits_head;
    max_align_t job[];
} job_slot;

typedef struct load {
    size_t jobs;
    size_t bytes;
} load;

/* Choosing is serial, and a group has several jobs for each thread. So it is never searched: what
 * can run next is kept at hand. */
typedef struct group {
    job_slot *newest;
    job_slot *due[SCHED_MOST_STEPS]; /* for a serial step, the oldest job that is not past it */
    job_slot *first_runnable;        /* of the jobs that wait for a parallel step, oldest first */
    job_slot *last_runnable;
    load load;
    size_t fetching; /* jobs after the plan and before the ready step */
    size_t prefetches;
    bool planning;
    bool planned_all;
    bool is_wide; /* its latest job was fetched, so it can keep every thread busy */
    bool plan_waits;
    bool has_news; /* since the last plan began, something has happened that one may wait for */
} group;

/* All that changes is guarded by `lock`, which is released only while a step runs. */
typedef struct scheduler {
    const sched_task *task;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    group *groups; /* a ring: groups from `head` up to `started` are under way */
    size_t slots;
    size_t head;
    size_t started;
    job_slot *spare;
    uint64_t planned;
    load load;
    size_t backlog; /* jobs that wait for the ready step */
    unsigned sleepers;
    double asleep_since; /* summed over them */
    sched_times times;
    failure *why;
    bool failed;
    void (*help)(void *context); /* the latest offer */
    void *help_context;
    size_t offers;
} scheduler;

static _Thread_local scheduler *serving;

/* A step that can run: of a job, or with no job slot the planning of a new one. */
typedef struct choice {
    size_t group;
    job_slot *job_slot;
} choice;

static group *group_at(const scheduler *self, size_t number)
{
    return &self->groups[number % self->slots];
}

static sched_job *job_of(job_slot *held)
{
    return (sched_job *)held->job;
}

static bool has_room(const scheduler *self, size_t number)
{
    const load *used = number == self->head ? &group_at(self, number)->load : &self->load;
    size_t width = self->times.threads;
    return used->jobs < width * JOBS_PER_THREAD && used->bytes < width * BYTES_PER_THREAD;
}

static bool can_plan(const scheduler *self, size_t number)
{
    const group *state = group_at(self, number);
    return !state->planning && !state->planned_all && (!state->plan_waits || state->has_news) &&
           has_room(self, number);
}

/* Finds the earliest group that can be planned. The search ends at a wide group: that
 * has work for every thread, so starting later ones would only take memory. */
static bool choose_plan(const scheduler *self, bool narrow_only, choice *chosen)
{
    for (size_t number = self->head; number < self->started; number++) {
        const group *state = group_at(self, number);
        bool is_wide = state->is_wide && !state->planned_all;
        *chosen = (choice){number, NULL};
        if (can_plan(self, number) && !(narrow_only && is_wide))
            return true;
        if (is_wide)
            return false;
    }
    *chosen = (choice){self->started, NULL};
    return !narrow_only && self->started < self->task->groups &&
           self->started - self->head < self->slots && has_room(self, self->started);
}

static bool awaits_head(const scheduler *self, const job_slot *held)
{
    return held->awaits_head || (held->is_last && held->step == self->task->last_step);
}

/* The oldest job of a group that can take a serial step, or NULL. */
static job_slot *next_serial_job(const scheduler *self, size_t number)
{
    const group *state = group_at(self, number);
    for (size_t step = self->task->last_step; step > PLAN; step--) {
        job_slot *due = state->due[step];
        if (due && due->step == step && !due->running &&
            (number == self->head || !awaits_head(self, due)))
            return due;
    }
    return NULL;
}

/* Finds a serial step if there is one, since others wait for those, and else the oldest job. */
static bool choose_job(const scheduler *self, choice *chosen)
{
    *chosen = (choice){0};
    for (size_t number = self->head; number < self->started; number++) {
        job_slot *serial = next_serial_job(self, number);
        if (serial) {
            *chosen = (choice){number, serial};
            return true;
        }
        if (!chosen->job_slot)
            *chosen = (choice){number, group_at(self, number)->first_runnable};
    }
    return chosen->job_slot != NULL;
}

/* A stream that only one thread can read sets the pace, so it comes first, until there is enough
 * read for the other threads. Otherwise old jobs come first, while their bytes are in cache. */
static bool choose(const scheduler *self, choice *chosen)
{
    bool is_hungry = self->backlog + 1 < 2 * (size_t)self->times.threads;
    return (is_hungry && self->times.threads > 1 && choose_plan(self, true, chosen)) ||
           choose_job(self, chosen) || choose_plan(self, false, chosen);
}

static void stop(scheduler *self, const failure *why)
{
    if (self->failed)
        return;
    self->failed = true;
    *self->why = *why;
    if (self->task->is_cancelled)
        atomic_store(self->task->is_cancelled, true);
}

/* Puts a new or recycled job at the end of a group. */
static job_slot *start_job(scheduler *self, size_t number)
{
    job_slot *fresh = self->spare;
    if (fresh)
        self->spare = fresh->next;
    else if (!(fresh = calloc(1, sizeof *fresh + self->task->job_size)))
        return NULL;
    *fresh = (job_slot){.number = self->planned++, .step = PLAN};
    job_of(fresh)->weight = 0;

    group *state = group_at(self, number);
    if (number == self->started) {
        *state = (group){0};
        self->started++;
    }
    fresh->older = state->newest;
    if (state->newest)
        state->newest->next = fresh;
    state->newest = fresh;
    for (size_t step = PLAN + 1; step <= self->task->last_step; step++)
        if (self->task->steps[step].is_serial && !state->due[step])
            state->due[step] = fresh;
    state->planning = true;
    state->has_news = false;
    state->load.jobs++;
    self->load.jobs++;
    return fresh;
}

static void set_weight(scheduler *self, group *state, job_slot *held, size_t weight)
{
    state->load.bytes += weight - held->weight;
    self->load.bytes += weight - held->weight;
    held->weight = weight;
}

/* Usually the job is the newest, just planned, or else older than most that still wait. */
static void add_runnable(group *state, job_slot *held)
{
    job_slot **link = state->first_runnable && state->last_runnable->number < held->number
                          ? &state->last_runnable->next_runnable
                          : &state->first_runnable;
    while (*link && (*link)->number < held->number)
        link = &(*link)->next_runnable;
    held->next_runnable = *link;
    if (!*link)
        state->last_runnable = held;
    *link = held;
}

/* Each serial step that it passes falls due for a later job. A step looks at each job only once. */
static void move_to_step(group *state, job_slot *held, size_t next_step)
{
    size_t step = held->step;
    held->step = next_step;
    for (; step < next_step; step++)
        while (state->due[step] && state->due[step]->step > step)
            state->due[step] = state->due[step]->next;
}

static void recycle(scheduler *self, group *state, job_slot *done)
{
    move_to_step(state, done, SCHED_MOST_STEPS);
    if (done->older)
        done->older->next = done->next;
    *(done->next ? &done->next->older : &state->newest) = done->older;
    done->next = self->spare;
    self->spare = done;
    set_weight(self, state, done, 0);
    state->load.jobs--;
    self->load.jobs--;
}

static void note_plan(group *state, job_slot *held, sched_outcome outcome)
{
    state->planning = false;
    state->plan_waits = outcome == SCHED_WAIT;
    state->planned_all = held->is_last = outcome == SCHED_LAST;
    if (outcome == SCHED_NEXT || outcome == SCHED_READY || outcome == SCHED_LAST)
        state->is_wide = outcome == SCHED_NEXT;
}

static bool is_fetching(const scheduler *self, size_t step)
{
    return step > PLAN && step < self->task->ready_step;
}

static void finish_step(scheduler *self, job_slot *held, sched_outcome outcome, group *state)
{
    size_t step = held->step;
    size_t last = self->task->last_step;
    if (step == PLAN)
        note_plan(state, held, outcome);
    held->awaits_head = step != PLAN && outcome == SCHED_WAIT;
    if (held->awaits_head)
        return;
    if (step == last && held->is_last)
        group_at(self, ++self->head)->has_news = true;
    state->prefetches -= step > last;
    state->fetching -= is_fetching(self, step);
    if (outcome == SCHED_WAIT || outcome == SCHED_EMPTY || step >= last) {
        recycle(self, state, held);
    } else {
        move_to_step(state, held,
                     outcome == SCHED_NEXT       ? step + 1
                     : outcome == SCHED_PREFETCH ? last + 1
                                                 : self->task->ready_step);
        if (!self->task->steps[held->step].is_serial)
            add_runnable(state, held);
        state->prefetches += outcome == SCHED_PREFETCH;
        state->fetching += is_fetching(self, held->step);
        self->backlog += held->step == self->task->ready_step;
        set_weight(self, state, held, job_of(held)->weight);
    }
    state->has_news |= step > last || (is_fetching(self, step) && state->fetching == 0) ||
                       (step == last && state->load.jobs == state->planning);
}

/* Takes the chosen step, with the lock released. `since` is when the lock was last taken. */
static void take_step(scheduler *self, choice chosen, unsigned worker, failure *why, double *since)
{
    bool starts_group = chosen.group == self->started;
    job_slot *held = chosen.job_slot ? chosen.job_slot : start_job(self, chosen.group);
    if (!held) {
        fail_memory(why);
        stop(self, why);
        return;
    }
    group *state = group_at(self, chosen.group);
    size_t step = held->step;
    held->running = true;
    if (held == state->first_runnable)
        state->first_runnable = held->next_runnable;
    self->backlog -= step == self->task->ready_step;
    sched_turn turn = {.worker = worker,
                       .group = chosen.group,
                       .slot = chosen.group % self->slots,
                       .starts_group = starts_group,
                       .fetch_pending = state->fetching > 0,
                       .prefetch_pending = state->prefetches > 0,
                       .delivery_pending = state->load.jobs > 1,
                       .now = *since,
                       .idle = self->times.idle + self->sleepers * *since - self->asleep_since,
                       .is_head = chosen.group == self->head,
                       .why = why};

    bool needs_help = self->sleepers > 0 && choose(self, &chosen);
    self->times.choosing += clock_seconds() - *since;
    pthread_mutex_unlock(&self->lock);
    if (needs_help)
        pthread_cond_signal(&self->wake);
    double start = clock_seconds();
    sched_outcome outcome = self->task->steps[step].run(self->task->context, job_of(held), &turn);
    double spent = clock_seconds() - start;
    pthread_mutex_lock(&self->lock);
    *since = clock_seconds();
    self->times.in_step[step] += spent;

    held->running = false;
    if (outcome == SCHED_FAIL)
        stop(self, why);
    else
        finish_step(self, held, outcome, state);
}

bool sched_offer(void (*help)(void *context), void *context)
{
    scheduler *self = serving;
    if (!self)
        return false;
    pthread_mutex_lock(&self->lock);
    self->help = help;
    self->help_context = context;
    self->offers += self->offers < self->times.threads;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&self->wake);
    return true;
}

static void take_offer(scheduler *self, bool has_other_work, double *since)
{
    void (*help)(void *context) = self->help;
    void *context = self->help_context;
    self->offers--;
    pthread_mutex_unlock(&self->lock);
    if (has_other_work)
        pthread_cond_signal(&self->wake);
    help(context);
    pthread_mutex_lock(&self->lock);
    *since = clock_seconds();
}

static void sleep_until_needed(scheduler *self, double *since)
{
    double start = clock_seconds();
    self->times.choosing += start - *since;
    self->sleepers++;
    self->asleep_since += start;
    pthread_cond_wait(&self->wake, &self->lock);
    self->sleepers--;
    self->asleep_since -= start;
    *since = clock_seconds();
    self->times.idle += *since - start;
}

static void serve(void *context, unsigned worker, unsigned threads)
{
    scheduler *self = context;
    scheduler *outer = serving; /* a library's callback may start a run of its own */
    serving = self;
    failure why = {0};
    pthread_mutex_lock(&self->lock);
    self->times.threads = threads;
    double since = clock_seconds();
    while (!self->failed && self->head < self->task->groups) {
        choice chosen;
        bool has_step = choose(self, &chosen);
        bool is_serial =
            has_step && (!chosen.job_slot || self->task->steps[chosen.job_slot->step].is_serial);
        if (self->offers > 0 && !is_serial)
            take_offer(self, has_step, &since);
        else if (has_step)
            take_step(self, chosen, worker, &why, &since);
        else
            sleep_until_needed(self, &since);
    }
    pthread_cond_broadcast(&self->wake);
    pthread_mutex_unlock(&self->lock);
    serving = outer;
}

static void free_spare_jobs(scheduler *self)
{
    for (job_slot *next; self->spare; self->spare = next) {
        next = self->spare->next;
        if (self->task->free_job)
            self->task->free_job(job_of(self->spare));
        free(self->spare);
    }
}

bool sched_run(const sched_task *task, sched_times *times, failure *why)
{
    scheduler self = {.task = task,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .wake = PTHREAD_COND_INITIALIZER,
                      .slots = sched_slots(task->threads),
                      .why = why};
    self.groups = calloc(self.slots, sizeof *self.groups);
    if (!self.groups)
        return fail_memory(why);

    double start = clock_seconds();
    team_run(task->threads, serve, &self);
    self.times.elapsed = clock_seconds() - start;
    if (times)
        *times = self.times;

    for (size_t number = self.head; number < self.started; number++)
        for (group *state = group_at(&self, number); state->newest;)
            recycle(&self, state, state->newest);
    free_spare_jobs(&self);
    free(self.groups);
    pthread_cond_destroy(&self.wake);
    pthread_mutex_destroy(&self.lock);
    return !self.failed;
}
