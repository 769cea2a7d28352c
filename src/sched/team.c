#include "sched/team.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/cpu.h"

#ifdef _OPENMP
#include <omp.h>
#endif

static unsigned fewer(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* When told to bind threads, OpenMP pins the first one before `main`. Its affinity then shows one
 * processor, and only OpenMP still knows how many there were. */
unsigned team_processors(void)
{
#ifdef _OPENMP
    if (omp_get_proc_bind() != omp_proc_bind_false)
        return cpu_within_quota((unsigned)omp_get_num_procs());
#endif
    return cpu_within_quota(cpu_affinity());
}

/* OMP_NUM_THREADS may be a list, of which the first is ours. */
static unsigned stated_or_processors(const char *variable)
{
    const char *text = getenv(variable);
    long count = text ? strtol(text, NULL, 10) : 0;
    if (count < 1)
        count = team_processors();
    return count < TEAM_MOST_THREADS ? (unsigned)count : TEAM_MOST_THREADS;
}

unsigned team_default_threads(void)
{
    return stated_or_processors("OMP_NUM_THREADS");
}

unsigned team_limit(void)
{
#ifdef _OPENMP
    return fewer((unsigned)omp_get_thread_limit(), TEAM_MOST_THREADS);
#else
    return 1;
#endif
}

unsigned team_width(unsigned threads)
{
    return threads > 1
               ? fewer(fewer(threads, team_limit()), stated_or_processors("TREECOLOR_WIDTH"))
               : 1;
}

#ifdef _OPENMP

typedef struct team {
    unsigned threads;
    void (*serve)(void *context, unsigned worker, unsigned granted);
    void *context;
} team;

static void *lead(void *context)
{
    const team *self = context;
#pragma omp parallel num_threads((int)self->threads)
    self->serve(self->context, (unsigned)omp_get_thread_num(), (unsigned)omp_get_num_threads());
    return NULL;
}

static void *leave(void *unused)
{
    pthread_exit(unused);
}

/* libgomp's threads end by pthread_exit, whose first call loads a library, and aborts if memory
 * has run out by then. */
static void prepare_to_leave(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, leave, NULL) == 0)
        (void)pthread_join(thread, NULL);
}

/* libgomp keeps a team's threads for whichever thread led it. After a fork they are gone, and that
 * thread's next team waits for them for ever (GCC bug 60035). So each team has a new leader: it has
 * no threads from before, it leaves none behind, and the caller's own OpenMP is never touched.
 * Within a team of the caller's, OpenMP's rules for nesting hold. */
static bool run_in_parallel(team wanted)
{
    static pthread_once_t is_prepared = PTHREAD_ONCE_INIT;
    (void)pthread_once(&is_prepared, prepare_to_leave);
    pthread_t leader;
    if (omp_in_parallel())
        (void)lead(&wanted);
    else if (pthread_create(&leader, NULL, lead, &wanted) == 0)
        (void)pthread_join(leader, NULL);
    else
        return false;
    return true;
}

#endif

void team_run(unsigned threads, void (*serve)(void *context, unsigned worker, unsigned granted),
              void *context)
{
#ifdef _OPENMP
    if (threads > 1 && run_in_parallel((team){threads, serve, context}))
        return;
#endif
    (void)threads;
    serve(context, 0, 1);
}
