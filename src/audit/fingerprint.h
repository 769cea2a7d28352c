/* A hash of what makes a case the case it is: the shape, the labels and x, however spelled. */
#ifndef AUDIT_FINGERPRINT_H
#define AUDIT_FINGERPRINT_H

#include "base/siphash.h"
#include "parse/instance.h"

typedef hash128 fingerprint;

/* `entries` are the instance's own, and none for an edge list. That has no left and right, so it
 * never equals an array. Returns false without memory. */
bool fingerprint_take(hash128 key, const instance *solved, span entries, arena *memory,
                      fingerprint *print);

#endif
