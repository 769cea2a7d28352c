/* How one corpus ran on more and more threads, and the three ways to show it. */
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

#include <stdint.h>

#include "base/buffer.h"
#include "batch/pipeline.h"

/* 1, 2, 4 ... TEAM_MOST_THREADS. */
enum { MOST_SCALING_POINTS = 11 };

/* The timed runs on one number of threads. */
typedef struct scaling_point {
    unsigned threads;    /* that were asked for */
    sched_times typical; /* of the run in the middle, by its time */
    double median;       /* seconds, like the next two */
    double fastest;
    double slowest;
    uint64_t peak_memory; /* resident bytes; 0 if the system does not tell */
    split_report split;   /* in the warm-up, like the memory */
} scaling_point;

typedef struct scaling {
    const char *cpu; /* valid UTF-8 */
    const char *kernel;
    const char *inflater;
    unsigned processors;
    bool has_own_corpus;
    uint64_t files;
    uint64_t instances;
    uint64_t text_bytes;
    uint32_t output_crc; /* of the rows, which were the same in every run */
    unsigned repeats;
    scaling_point points[MOST_SCALING_POINTS]; /* the first is on one thread */
    size_t count;
} scaling;

/* What follows from one point. Shares are from 0 to 1. */
typedef struct scaling_figures {
    double spread; /* from the fastest run to the slowest, as a share of the median */
    double megabytes_per_second;
    double instances_per_second;
    double speedup;
    double efficiency;
    double serial_share; /* of the time that threads were busy */
    double ceiling;      /* Amdahl's: the speed-up on any number of threads */
} scaling_figures;

scaling_figures scaling_figures_at(const scaling *self, size_t point);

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

/* Each appends a whole document. The buffer remembers if memory ran out. */
void scaling_append_text(const scaling *self, buffer *to);
void scaling_append_json(const scaling *self, buffer *to);
void scaling_append_chart(const scaling *self, buffer *to);

#endif
