/* The threads of a run: how many there are, and how they are started. The only OpenMP is here. */
#ifndef SCHED_TEAM_H
#define SCHED_TEAM_H

enum { TEAM_MOST_THREADS = 1024 };

/* The processors that this process may use; at least 1. */
unsigned team_processors(void);

/* OMP_NUM_THREADS if that is set, else those processors. */
unsigned team_default_threads(void);

/* The most threads that this build and OMP_THREAD_LIMIT allow. */
unsigned team_limit(void);

/* How many of `threads` to start: no more than there are processors, since the rest could only
 * interrupt the others and fill the cache. TREECOLOR_WIDTH, if set, stands for the processors. */
unsigned team_width(unsigned threads);

/* Calls `serve` on up to `threads` threads at once, and waits for them. `granted` is how many
 * there are, and each has its own `worker` below that. */
void team_run(unsigned threads, void (*serve)(void *context, unsigned worker, unsigned granted),
              void *context);

#endif
