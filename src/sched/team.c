#include "sched/team.h"

#include <stdlib.h>

#include "base/cpu.h"

#ifdef _OPENMP
#include <omp.h>
#endif

static unsigned fewer(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* OMP_NUM_THREADS may be a list, of which the first is ours. */
static unsigned stated_or_processors(const char *variable)
{
    const char *text = getenv(variable);
    long count = text ? strtol(text, NULL, 10) : 0;
    if (count < 1)
        count = cpu_count();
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

void team_run(unsigned threads, void (*serve)(void *context, unsigned worker, unsigned granted),
              void *context)
{
#ifdef _OPENMP
#pragma omp parallel num_threads((int)threads)
    serve(context, (unsigned)omp_get_thread_num(), (unsigned)omp_get_num_threads());
#else
    (void)threads;
    serve(context, 0, 1);
#endif
}
