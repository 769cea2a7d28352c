/* A hash of what makes a case the case it is: the shape, the labels and x, however spelled. */
#ifndef AUDIT_FINGERPRINT_H
#define AUDIT_FINGERPRINT_H

#include "parse/instance.h"

typedef struct fingerprint {
    uint64_t high;
    uint64_t low;
} fingerprint;

/* An edge list has no left and right, so it never equals an array. Returns false without memory. */
bool fingerprint_take(const instance *solved, arena *memory, fingerprint *print);

#endif
