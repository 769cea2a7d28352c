/* Thrashes the scheduler with steps that do at random whatever its header allows, and that check
 * each promise made there. A deadlock shows as the alarm going off. */
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "sched/sched.h"
#include "support/check.h"
#include "support/dice.h"

enum { MOST_GROUPS = 12, MOST_THREADS = 7, HEAVY = 200 << 20, PATIENCE_SECONDS = 600 };

typedef enum test_step {
    STEP_PLAN,
    STEP_FETCH,
    STEP_SCAN,
    STEP_WORK,
    STEP_NUMBER,
    STEP_RENDER,
    STEP_DELIVER,
    STEP_PREFETCH,
    STEP_COUNT
} test_step;

static const sched_step steps[STEP_COUNT];

typedef struct test_job {
    sched_job base;
    dice luck;
    size_t group;
    size_t serial; /* in its input group, from 1 */
    test_step due;
    bool is_last;
    char *owned;
    atomic_size_t *alive; /* the count that it is in */
} test_job;

/* The plain members rely on the scheduler's ordering, so ThreadSanitizer checks that too. */
typedef struct test_group {
    dice luck;
    size_t jobs;
    size_t latest[STEP_COUNT]; /* the job that last took each serial step */
    size_t dropped;
    size_t delivered;
    atomic_bool is_in_step[STEP_COUNT];
    atomic_size_t fetching;
    atomic_size_t prefetches;
    atomic_size_t heavy_jobs; /* one is enough to pause the planning */
} test_group;

typedef struct trial {
    test_group groups[MOST_GROUPS];
    unsigned threads;
    size_t fail_at; /* the number of the step that fails, from 1; or 0 */
    atomic_size_t steps;
    atomic_size_t finished_groups;
    atomic_size_t slot_users[2 * MOST_THREADS]; /* the input group, from 1 */
    atomic_bool is_busy[MOST_THREADS];
    atomic_size_t jobs_alive;
    atomic_size_t jobs_made;
    atomic_bool is_cancelled;
    atomic_int broken_line; /* cmocka's assertions are for the main thread only */
} trial;

#define PROMISED(self, condition) ((condition) ? (void)0 : (void)((self)->broken_line = __LINE__))

static sched_outcome start_work(trial *self, test_job *job)
{
    job->due = STEP_WORK;
    job->base.weight = dice_one_in(&job->luck, 12) ? HEAVY : 1000;
    self->groups[job->group].heavy_jobs += job->base.weight == HEAVY;
    return SCHED_NEXT;
}

static sched_outcome plan(trial *self, test_job *job, const sched_turn *turn)
{
    test_group *group = &self->groups[turn->group];
    if (!job->owned) {
        job->owned = malloc(1);
        job->alive = &self->jobs_alive;
        self->jobs_alive++;
        self->jobs_made++;
    }
    size_t user = atomic_exchange(&self->slot_users[turn->slot], turn->group + 1);
    PROMISED(self, turn->starts_group == (user != turn->group + 1));
    PROMISED(self, user == turn->group + 1 || user <= self->finished_groups);
    PROMISED(self, turn->fetch_pending || group->fetching == 0);
    PROMISED(self, turn->fetch_pending || group->heavy_jobs == 0);

    job->is_last = group->latest[STEP_PLAN] + 1 == group->jobs;
    bool is_pending = turn->fetch_pending || turn->prefetch_pending;
    PROMISED(self, turn->prefetch_pending || group->prefetches == 0);
    if ((job->is_last && is_pending) ||
        ((is_pending || !turn->is_head) && dice_one_in(&group->luck, 12)))
        return SCHED_WAIT;
    if (dice_one_in(&group->luck, 8)) {
        group->prefetches++;
        job->group = turn->group;
        job->due = STEP_PREFETCH;
        return SCHED_PREFETCH;
    }
    if (dice_one_in(&group->luck, 10))
        return SCHED_EMPTY;
    job->luck = (dice){dice_roll(&group->luck)};
    job->group = turn->group;
    job->serial = ++group->latest[STEP_PLAN];
    if (job->is_last || (!turn->fetch_pending && dice_one_in(&group->luck, 2))) {
        start_work(self, job);
        return job->is_last ? SCHED_LAST : SCHED_READY;
    }
    group->fetching++;
    job->due = STEP_FETCH;
    return SCHED_NEXT;
}

static sched_outcome cut(trial *self, test_job *job)
{
    test_group *group = &self->groups[job->group];
    bool is_empty = dice_one_in(&job->luck, 5);
    group->dropped += is_empty;
    group->fetching--;
    return is_empty ? SCHED_EMPTY : start_work(self, job);
}

static sched_outcome deliver(trial *self, test_job *job, const sched_turn *turn)
{
    PROMISED(self, turn->is_head ? turn->group == self->finished_groups : !job->is_last);
    if (!turn->is_head && dice_one_in(&job->luck, 6)) {
        self->groups[job->group].latest[STEP_DELIVER]--;
        job->due = STEP_DELIVER;
        return SCHED_WAIT;
    }
    self->groups[job->group].delivered++;
    self->finished_groups += job->is_last;
    return SCHED_NEXT;
}

static sched_outcome advance(trial *self, test_job *job, const sched_turn *turn, test_step step)
{
    test_group *group = &self->groups[turn->group];
    PROMISED(self, job->group == turn->group && job->due == step);
    job->due = step + 1;
    if (steps[step].is_serial) {
        PROMISED(self, job->serial > group->latest[step]);
        group->latest[step] = job->serial;
    }
    if (dice_one_in(&job->luck, 16))
        sched_yield();
    if (step == STEP_RENDER) {
        group->heavy_jobs -= job->base.weight == HEAVY;
        job->base.weight = 0;
    }
    return step == STEP_SCAN      ? cut(self, job)
           : step == STEP_DELIVER ? deliver(self, job, turn)
                                  : SCHED_NEXT;
}

static sched_outcome take_step(trial *self, test_job *job, const sched_turn *turn, test_step step)
{
    if (++self->steps == self->fail_at) {
        fail(turn->why, FAILURE_SYSTEM, "as planned");
        return SCHED_FAIL;
    }
    atomic_bool *is_in_step = &self->groups[turn->group].is_in_step[step];
    PROMISED(self, turn->worker < self->threads && turn->slot < sched_slots(self->threads));
    PROMISED(self, !atomic_exchange(&self->is_busy[turn->worker], true));
    PROMISED(self, !atomic_exchange(is_in_step, true) || !steps[step].is_serial);
    sched_outcome outcome =
        step == STEP_PLAN ? plan(self, job, turn) : advance(self, job, turn, step);
    *is_in_step = false;
    self->is_busy[turn->worker] = false;
    return outcome;
}

#define DEFINE_STEP(name, step)                                                      \
    static sched_outcome name(void *context, sched_job *job, const sched_turn *turn) \
    {                                                                                \
        return take_step(context, (test_job *)job, turn, step);                      \
    }
DEFINE_STEP(on_plan, STEP_PLAN)
DEFINE_STEP(on_fetch, STEP_FETCH)
DEFINE_STEP(on_cut, STEP_SCAN)
DEFINE_STEP(on_work, STEP_WORK)
DEFINE_STEP(on_number, STEP_NUMBER)
DEFINE_STEP(on_render, STEP_RENDER)
DEFINE_STEP(on_deliver, STEP_DELIVER)

static sched_outcome on_prefetch(void *context, sched_job *base, const sched_turn *turn)
{
    trial *self = context;
    const test_job *job = (const test_job *)base;
    PROMISED(self, job->group == turn->group && job->due == STEP_PREFETCH);
    PROMISED(self, !atomic_exchange(&self->is_busy[turn->worker], true));
    sched_yield();
    self->is_busy[turn->worker] = false;
    self->groups[turn->group].prefetches--;
    return SCHED_NEXT;
}

static const sched_step steps[STEP_COUNT] = {
    {on_plan, true},   {on_fetch, false},  {on_cut, true},     {on_work, false},
    {on_number, true}, {on_render, false}, {on_deliver, true}, {on_prefetch, false}};

static void free_job(sched_job *base)
{
    test_job *job = (test_job *)base;
    if (job->alive)
        --*job->alive;
    free(job->owned);
}

static void run_trial(uint64_t seed, size_t fail_at)
{
    dice luck = {seed};
    trial self = {.threads = (unsigned)dice_between(&luck, 1, MOST_THREADS), .fail_at = fail_at};
    sched_task task = {.context = &self,
                       .groups = dice_below(&luck, MOST_GROUPS + 1),
                       .threads = self.threads,
                       .job_size = sizeof(test_job),
                       .steps = steps,
                       .ready_step = STEP_WORK,
                       .last_step = STEP_DELIVER,
                       .free_job = free_job,
                       .is_cancelled = &self.is_cancelled};
    for (size_t i = 0; i < task.groups; i++) {
        self.groups[i].luck = (dice){dice_roll(&luck)};
        self.groups[i].jobs = dice_between(&luck, 1, dice_one_in(&luck, 3) ? 200 : 3);
    }

    failure why = {0};
    bool finished = sched_run(&task, NULL, &why);
    CHECK(!self.broken_line, "seed %d broke the promise on line %d", (int)seed, self.broken_line);
    bool met_failure = fail_at > 0 && self.steps >= fail_at;
    assert_int_equal(finished, !met_failure);
    assert_int_equal(self.is_cancelled, met_failure);
    assert_string_equal(why.message, met_failure ? "as planned" : "");
    assert_int_equal(self.jobs_alive, 0);
    assert_in_range(self.jobs_made, 0, 10 * self.threads); /* however many pass through */
    for (size_t i = 0; finished && i < task.groups; i++)
        assert_int_equal(self.groups[i].delivered + self.groups[i].dropped, self.groups[i].jobs);
}

TEST_CASE(every_job_takes_every_step_in_order)
{
    for (uint64_t seed = 1; seed <= 100; seed++)
        run_trial(seed, 0);
}

TEST_CASE(a_failure_at_any_step_stops_the_run_and_frees_all)
{
    for (uint64_t seed = 1; seed <= 100; seed++)
        run_trial(seed, seed % 2 ? seed : 11 * seed);
}

static sched_outcome plan_one_job(void *context, sched_job *job, const sched_turn *turn)
{
    (void)job;
    (void)context;
    (void)turn;
    return SCHED_LAST;
}

static sched_outcome deliver_in_order(void *context, sched_job *job, const sched_turn *turn)
{
    (void)job;
    size_t *delivered = context;
    *delivered += *delivered == turn->group;
    return SCHED_NEXT;
}

TEST_CASE(a_table_may_have_only_two_steps)
{
    size_t delivered = 0;
    sched_task task = {.context = &delivered,
                       .groups = 20,
                       .threads = 3,
                       .job_size = sizeof(sched_job),
                       .steps =
                           (const sched_step[]){{plan_one_job, true}, {deliver_in_order, true}},
                       .ready_step = 1,
                       .last_step = 1};
    sched_times times;
    assert_true(sched_run(&task, &times, &(failure){0}));
    assert_int_equal(delivered, 20);
    assert_in_range(times.threads, 1, 3);
}

static void note_help(void *context)
{
    atomic_store((atomic_bool *)context, true);
}

static sched_outcome wait_for_help(void *context, sched_job *job, const sched_turn *turn)
{
    (void)job;
    (void)turn;
    while (sched_offer(note_help, context) && !atomic_load((atomic_bool *)context))
        (void)sched_yield();
    return SCHED_NEXT;
}

static void count_team(void *context, unsigned worker, unsigned granted)
{
    if (worker == 0)
        *(unsigned *)context = granted;
}

TEST_CASE(an_offer_wakes_a_thread_while_its_step_still_runs)
{
    atomic_bool is_helped = false;
    assert_false(sched_offer(note_help, &is_helped));
    unsigned granted = 0;
    team_run(2, count_team, &granted);
    if (granted < 2)
        skip();
    sched_task task = {.context = &is_helped,
                       .groups = 1,
                       .threads = 2,
                       .job_size = sizeof(sched_job),
                       .steps = (const sched_step[]){{plan_one_job, true}, {wait_for_help, true}},
                       .ready_step = 1,
                       .last_step = 1};
    assert_true(sched_run(&task, NULL, &(failure){0}) && is_helped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_takes_every_step_in_order),
        cmocka_unit_test(a_failure_at_any_step_stops_the_run_and_frees_all),
        cmocka_unit_test(a_table_may_have_only_two_steps),
        cmocka_unit_test(an_offer_wakes_a_thread_while_its_step_still_runs),
    };
    alarm(PATIENCE_SECONDS);
    return cmocka_run_group_tests_name("sched", tests, NULL, NULL);
}
