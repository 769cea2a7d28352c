/* What a problem package is to be. */
#ifndef JUDGE_PACKAGE_OPTIONS_H
#define JUDGE_PACKAGE_OPTIONS_H

#include "base/span.h"
#include "judge/kit/style.h"
#include "judge/kit/validator.h"

enum {
    LEAST_MAX_N = 5, /* in a smaller tree, a second child's region cannot win */
    DEFAULT_MAX_N = 199999,
    MOST_MAX_N = 9999999,
    MOST_SUBTASKS = 20
};

/* Two versions of the Kattis problem package format, and Polygon's full package. */
typedef enum package_spec { SPEC_LEGACY, SPEC_2025_09, SPEC_POLYGON } package_spec;

typedef struct subtask {
    uint64_t points;
    uint64_t max_n; /* odd, like the problem's own, which is the last one's */
} subtask;

typedef struct package_options {
    package_spec spec;
    uint64_t seed;
    answer_style style;
    test_limits limits; /* the sum of n allows at least one largest case */
    uint64_t milliseconds;
    uint64_t memory_mib;
    const char *name;   /* one line of UTF-8 */
    const char *author; /* likewise, or NULL */
    span statement;     /* whole lines; no text for our own */
    bool is_statement_markdown;
    subtask subtasks[MOST_SUBTASKS]; /* by rising n */
    size_t subtask_count;
} package_options;

/* As --style takes it. */
static inline const char *style_name(answer_style style)
{
    return style == STYLE_BOOL ? "bool" : style == STYLE_YESNO ? "yesno" : "move";
}

static inline uint64_t odd_at_most(uint64_t n)
{
    return (n - 1) | 1;
}

#endif
