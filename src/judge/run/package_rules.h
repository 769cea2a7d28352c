/* What a problem package, Kattis's or Polygon's, says about grading. */
#ifndef JUDGE_RUN_PACKAGE_RULES_H
#define JUDGE_RUN_PACKAGE_RULES_H

#include "judge/kit/style.h"
#include "judge/run/process.h"

/* A bit for each group. A group gives its points only if all of its tests pass. */
typedef uint64_t group_set;

enum { MOST_GROUPS = 64 };

/* A test, or a folder of them. */
typedef struct package_part {
    const char *path;
    group_set group; /* none for a sample */
} package_part;

/* A zeroed one has no tests and no groups. */
typedef struct package_rules {
    buffer parts; /* in the order in which they run */
    double points[MOST_GROUPS];
    size_t group_count;
    arena memory;
} package_rules;

bool is_package(const char *path);

/* Changes those of the limits that the package states, and the style if its answers show one. */
bool package_rules_read(package_rules *self, const char *path, run_limits *limits,
                        answer_style *style, failure *why);

static inline size_t package_part_count(const package_rules *self)
{
    return self->parts.length / sizeof(package_part);
}

static inline const package_part *package_part_at(const package_rules *self, size_t index)
{
    return (const package_part *)self->parts.bytes + index;
}

group_set package_rules_group(const package_rules *self, span test);
double package_rules_score(const package_rules *self, group_set passed);

void package_rules_free(package_rules *self);

#endif
