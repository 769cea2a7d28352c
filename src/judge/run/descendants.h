/* All processes below this one, whichever process group they have moved to. They are found in
 * /proc, which holds for orphans too once this process adopts them. */
#ifndef JUDGE_RUN_DESCENDANTS_H
#define JUDGE_RUN_DESCENDANTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct process_usage {
    size_t processes;
    double seconds;  /* of processor time, with that of those that have ended */
    uint64_t memory; /* resident */
} process_usage;

void adopt_orphans(void);

process_usage descendants_usage(void);

/* Kills them, and waits until none is left. */
void descendants_end(void);

#endif
