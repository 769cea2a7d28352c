/* What the system tells of the machine, and of what this process uses. */
#ifndef BENCH_SYSTEM_H
#define BENCH_SYSTEM_H

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

/* Its texts are printable ASCII, and a number that is not known is negative. */
typedef struct machine_facts {
    const char *date; /* in UTC, as ISO 8601 has it */
    const char *system;
    const char *compiler;
    const char *cpu; /* the model's name, or failing that the architecture */
    int cpu_family;  /* on Arm, the implementer and the part */
    int cpu_model;
    unsigned processors;
    double load; /* over the last minute */
} machine_facts;

/* It is whole unless `memory` has failed. */
machine_facts describe_machine(arena *memory);

/* Its name, and what is known of its family, model and processors. */
void machine_append_cpu(const machine_facts *self, buffer *to);

/* Of all threads so far, in the program and in the kernel. */
double processor_seconds(void);

/* Starts the peak again from what is in use now, where the system allows it. */
void forget_peak_memory(void);

/* Resident bytes, or 0 if that is not known. */
uint64_t peak_memory(void);

#endif
