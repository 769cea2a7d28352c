/* How one corpus ran on more and more threads. */
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

#include <stdint.h>

#include "batch/pipeline.h"

/* 1, 2, 4 ... TEAM_MOST_THREADS. */
enum { MOST_SCALING_POINTS = 11 };

/* Fewer say little of the spread. */
enum { FEWEST_SOUND_RUNS = 3 };

/* The timed runs on one number of threads. Times are for one pass over the corpus. */
typedef struct scaling_point {
    unsigned threads; /* that were asked for */
    unsigned runs;
    unsigned passes;     /* in each run, so that it is long enough to time */
    sched_times typical; /* of the run in the middle, by its time */
    double median;       /* seconds, like the next three */
    double fastest;
    double slowest;
    double processor_time; /* of the typical run */
    double serial_range;   /* from the least serial share of a run to the greatest */
    uint64_t peak_memory;  /* resident bytes; 0 if the system does not tell */
    split_report split;    /* in the warm-up, like the memory */
} scaling_point;

typedef struct scaling {
    uint64_t files;
    uint64_t instances;
    uint64_t problems; /* those of them that are not ok */
    uint64_t text_bytes;
    uint64_t stored_bytes;
    uint32_t output_crc;  /* of the rows, which were the same in every run */
    int64_t verdicts_crc; /* of their columns from `n` to `status`; negative if not known */
    scaling_point points[MOST_SCALING_POINTS + 1]; /* the first is on one thread */
    size_t count;
    bool has_file_run; /* points[count], on the most threads, wrote its rows to a file */
} scaling;

static inline size_t scaling_count_with_file_run(const scaling *self)
{
    return self->count + self->has_file_run;
}

/* What follows from one point. Shares are from 0 to 1. */
typedef struct scaling_figures {
    double spread; /* from the fastest run to the slowest, as a share of the median */
    double megabytes_per_second;
    double instances_per_second;
    double speedup;
    double efficiency;
    double serial_share;    /* of the time that threads were busy */
    double ceiling;         /* Amdahl's: the speed-up on any number of threads */
    bool is_too_short;      /* so that starting and stopping are much of it */
    bool has_sound_ceiling; /* the serial share stands clear of the noise */
} scaling_figures;

scaling_figures scaling_figures_at(const scaling *self, size_t point);

/* The index of the point with so many threads, or `count`. */
size_t scaling_find(const scaling *self, unsigned threads);

double serial_share_of(const sched_times *times);

/* One way in which threads spend their time. */
typedef struct activity {
    const char *name;
    const char *meaning;
    double seconds; /* summed over the threads */
    bool is_serial;
} activity;

/* The steps under their published names, then the scheduler, and last the time asleep. */
enum { ACTIVITY_SCHEDULE = 7, ACTIVITY_IDLE, ACTIVITY_COUNT };

activity activity_at(const sched_times *times, int index);

/* For a saved report, which no longer tells the steps of one activity apart. */
void activity_set(sched_times *times, int index, double seconds);

#endif
