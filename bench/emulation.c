/* Emulates many cores on one. The linker puts these functions in place of the program's own
 * (--wrap, in bench.mk), so the scheduler, the splitter and the output run unchanged.
 *
 * Each thread is a coroutine with a clock of its own, which advances by the processor time that it
 * uses. Wherever threads meet, at a lock or a condition variable, the one with the earliest clock
 * goes first, and one that had to wait takes the time of the one that woke it. So they overlap as
 * they would with a core each, every wait shows, and other load on this machine hardly counts.
 *
 * It cannot show memory bandwidth, locks in the kernel, the disk, or the time to wake a thread. And
 * all threads share one core's caches, which makes their steps dearer.
 *
 *     emulated HEAP_BYTES [FILE WORD... ';']...
 *
 * For each command, it removes FILE, runs treecolor with the words, and prints two numbers: the
 * seconds that this would have taken, and those for which threads were busy, summed. */
#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

#include "io/gzip/inflate_chunk.h"
#include "sched/team.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
int __real_main(int count, char **words), __wrap_main(int count, char **words);
WRAP(team_run);
WRAP(chunk_inflate);
WRAP(clock_gettime);
WRAP(pthread_mutex_lock);
WRAP(pthread_mutex_unlock);
WRAP(pthread_cond_wait);
WRAP(pthread_cond_signal);
WRAP(pthread_cond_broadcast);

enum { STACK_SIZE = 1 << 20 };

typedef struct thread {
    ucontext_t context;
    double clock;
    const void *awaits; /* a lock or a condition variable; itself once it has ended */
} thread;

static struct {
    thread *threads;
    unsigned count;
    thread *running; /* NULL outside of a team */
    ucontext_t caller;
    void (*serve)(void *context, unsigned worker, unsigned granted);
    void *context;
    double resumed;      /* when the running thread last left this file, by the real clock */
    double resumed_used; /* the same in processor time */
} team;

/* Of the teams of one command, in seconds. */
static struct {
    double elapsed;
    double busy;      /* summed over the threads */
    double emulating; /* the real processor time for that */
} spent;

static double real_seconds(clockid_t clock)
{
    struct timespec now = {0};
    (void)__real_clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void start_clock(void)
{
    team.resumed_used = real_seconds(CLOCK_THREAD_CPUTIME_ID);
    team.resumed = real_seconds(CLOCK_MONOTONIC);
}

/* Reading the processor time is a system call, which takes longer than many a critical section. The
 * real clock is exact for those, but also counts other programs' turns. */
static void stop_clock(void)
{
    double passed = real_seconds(CLOCK_MONOTONIC) - team.resumed;
    double used = fmin(passed, real_seconds(CLOCK_THREAD_CPUTIME_ID) - team.resumed_used);
    team.running->clock += used;
    spent.busy += used;
}

static thread *earliest_awaiting(const void *object)
{
    thread *earliest = NULL;
    for (thread *each = team.threads; each < team.threads + team.count; each++)
        if (each->awaits == object && (!earliest || each->clock < earliest->clock))
            earliest = each;
    return earliest;
}

/* Returns when this thread awaits nothing, and none is behind it. */
static void take_turns(void)
{
    thread *self = team.running;
    team.running = earliest_awaiting(NULL);
    if (team.running != self &&
        swapcontext(&self->context, team.running ? &team.running->context : &team.caller) != 0)
        abort();
}

static void catch_up(void)
{
    stop_clock();
    take_turns();
}

static void await(const void *object)
{
    team.running->awaits = object;
    take_turns();
}

static bool wake_one(const void *object)
{
    thread *woken = earliest_awaiting(object);
    if (woken) {
        woken->awaits = NULL;
        woken->clock = team.running->clock;
    }
    return woken != NULL;
}

static void acquire(pthread_mutex_t *lock)
{
    while (pthread_mutex_trylock(lock) == EBUSY)
        await(lock);
}

static void release(pthread_mutex_t *lock)
{
    (void)__real_pthread_mutex_unlock(lock);
    (void)wake_one(lock);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *lock)
{
    if (!team.running)
        return __real_pthread_mutex_lock(lock);
    catch_up();
    acquire(lock);
    start_clock();
    return 0;
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *lock)
{
    if (!team.running)
        return __real_pthread_mutex_unlock(lock);
    catch_up();
    release(lock);
    start_clock();
    return 0;
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    if (!team.running)
        return __real_pthread_cond_wait(condition, lock);
    catch_up();
    release(lock);
    await(condition);
    acquire(lock);
    start_clock();
    return 0;
}

int __wrap_pthread_cond_signal(pthread_cond_t *condition)
{
    if (!team.running)
        return __real_pthread_cond_signal(condition);
    catch_up();
    (void)wake_one(condition);
    start_clock();
    return 0;
}

int __wrap_pthread_cond_broadcast(pthread_cond_t *condition)
{
    if (!team.running)
        return __real_pthread_cond_broadcast(condition);
    catch_up();
    while (wake_one(condition))
        continue;
    start_clock();
    return 0;
}

/* A chunk is announced by an atomic flag, under no lock. Others must not see it ahead of time. */
void __wrap_chunk_inflate(chunk *self, span input, buffer *scratch)
{
    __real_chunk_inflate(self, input, scratch);
    if (team.running) {
        catch_up();
        start_clock();
    }
}

/* The splitter decides by how long threads were idle. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!team.running || clock != CLOCK_MONOTONIC)
        return __real_clock_gettime(clock, now);
    stop_clock();
    double whole = floor(team.running->clock);
    *now = (struct timespec){(time_t)whole, (long)(1e9 * (team.running->clock - whole))};
    start_clock();
    return 0;
}

static void run_thread(void)
{
    start_clock();
    team.serve(team.context, (unsigned)(team.running - team.threads), team.count);
    stop_clock();
    await(team.running);
}

static void make_thread(thread *made, void *stack)
{
    if (getcontext(&made->context) != 0)
        abort();
    made->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    makecontext(&made->context, run_thread, 0);
}

/* On a thread of its own, as a real team's leader is, since its members share what is thread-local.
 */
static void *lead(void *stacks)
{
    for (unsigned i = 0; i < team.count; i++)
        make_thread(&team.threads[i], (char *)stacks + (size_t)i * STACK_SIZE);
    team.running = team.threads;
    if (swapcontext(&team.caller, &team.running->context) != 0)
        abort();
    return NULL;
}

void __wrap_team_run(unsigned threads,
                     void (*serve)(void *context, unsigned worker, unsigned granted), void *context)
{
    double start = real_seconds(CLOCK_PROCESS_CPUTIME_ID);
    team.count = threads > 1 ? threads : 1;
    team.threads = calloc(team.count, sizeof *team.threads);
    team.serve = serve;
    team.context = context;
    char *stacks = malloc((size_t)team.count * STACK_SIZE);
    pthread_t leader;
    if (!team.threads || !stacks || pthread_create(&leader, NULL, lead, stacks) != 0 ||
        pthread_join(leader, NULL) != 0)
        abort();
    double latest = 0;
    for (const thread *each = team.threads; each < team.threads + team.count; each++) {
        if (each->awaits != each) /* a deadlock */
            abort();
        latest = fmax(latest, each->clock);
    }
    free(stacks);
    free(team.threads);
    spent.elapsed += latest;
    spent.emulating += real_seconds(CLOCK_PROCESS_CPUTIME_ID) - start;
}

/* The first touch of a page can cost ten times as much in one run as in the next, above all in a
 * virtual machine, and would pass for parallel work. A long run hardly feels it, so the heap is
 * touched beforehand, and kept. */
static bool touch_heap(size_t size)
{
    enum { PAGE = 4096 };
    if (!mallopt(M_ARENA_MAX, 1) || !mallopt(M_MMAP_MAX, 0) || !mallopt(M_TRIM_THRESHOLD, -1))
        return false;
    size = (size / PAGE + 1) * PAGE;
    char *heap = aligned_alloc(PAGE, size);
    if (!heap)
        return false;
    (void)madvise(heap, size, MADV_HUGEPAGE);
    for (size_t at = 0; at < size; at += PAGE)
        ((volatile char *)heap)[at] = 0;
    free(heap);
    return true;
}

int __wrap_main(int count, char **words)
{
    if (count < 2 || !touch_heap(strtoull(words[1], NULL, 10)))
        return EXIT_FAILURE;
    for (int first = 2, end = first + 1; end < count; end++) {
        if (strcmp(words[end], ";") != 0)
            continue;
        words[end] = NULL;
        (void)remove(words[first]);
        memset(&spent, 0, sizeof spent);
        double start = real_seconds(CLOCK_PROCESS_CPUTIME_ID);
        int code = __real_main(end - first, words + first); /* FILE stands for the program's name */
        if (code != 0)
            return code;
        double alone = real_seconds(CLOCK_PROCESS_CPUTIME_ID) - start - spent.emulating;
        if (printf("%g %g\n", alone + spent.elapsed, alone + spent.busy) < 0)
            return EXIT_FAILURE;
        first = end + 1;
    }
    return EXIT_SUCCESS;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
