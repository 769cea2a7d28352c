/* A whole problem package: statement, tests, validator, checker and solutions. */
#ifndef JUDGE_PACKAGE_H
#define JUDGE_PACKAGE_H

#include <stdint.h>

#include "base/failure.h"

/* Versions of the Kattis problem package format. */
typedef enum package_spec { SPEC_LEGACY, SPEC_2025_09 } package_spec;

typedef struct package_order {
    package_spec spec;
    uint64_t seed;
    uint64_t max_n; /* from LEAST_MAX_N to MOST_MAX_N */
} package_order;

/* Fills a new or empty folder. The bytes depend on the order alone. After a failure the folder is
 * as it was; problem.yaml comes last, so that a run that is killed leaves nothing to import. */
bool package_write(const char *folder, const package_order *order, failure *why);

#endif
