/* What the system tells of the processor, and of this process's memory. */
#ifndef BENCH_SYSTEM_H
#define BENCH_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* Writes the model, or failing that the architecture, in printable ASCII. */
void name_cpu(char *name, size_t size);

/* Starts the peak again from what is in use now, where the system allows it. */
void forget_peak_memory(void);

/* Resident bytes, or 0 if that is not known. */
uint64_t peak_memory(void);

#endif
