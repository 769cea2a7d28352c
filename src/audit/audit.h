/* The audit of a corpus, gathered as a consumer of the pipeline.
 *
 * Workers try the mistakes and count. All that is left to do in order is to notice which case is
 * the first to catch a mistake, and to look each fingerprint up. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "audit/mistakes.h"
#include "audit/seen_set.h"
#include "batch/fields.h"
#include "batch/pipeline.h"
#include "report/game_counts.h"
#include "report/histogram.h"

/* What can be counted about cases in any order. It starts zeroed. */
typedef struct corpus_stats {
    uint64_t by_status[STATUS_COUNT];
    game_counts games;             /* the rest is of the solved ones */
    uint64_t close_cases;          /* one node would change the verdict */
    uint64_t won_in[REGION_COUNT]; /* blue's wins, by region */
    uint64_t catching[MISTAKE_COUNT];
    histogram sizes;
    histogram heights;
    histogram margins; /* blue's score less red's */
} corpus_stats;

/* The rows that are not OK. */
uint64_t stats_problems(const corpus_stats *self);

/* Ties, which count as losses for blue. */
static inline uint64_t stats_draws(const corpus_stats *self)
{
    return self->margins.bins[HISTOGRAM_ZERO_BIN];
}

typedef struct case_place {
    span file;
    span id;          /* no text if the case has none */
    uint64_t case_no; /* 0 if there is no such case */
    uint64_t line;
} case_place;

typedef struct audit {
    parse_rules rules;
    uint64_t max_n;            /* the problem's limit, or 0 */
    input_format first_format; /* AUTO until some input has text */
    corpus_stats stats;
    mistake_set possible; /* in the formats and sizes seen */
    mistake_set caught;
    case_place first_catch[MISTAKE_COUNT];
    uint64_t duplicates;
    case_place first_duplicate;
    span problems[PROBLEMS_SHOWN]; /* the first of them, as "file:line: cause" */
    size_t problem_count;
    hash128 key; /* of the fingerprints */
    seen_set seen;
    arena texts;
} audit;

/* Returns the consumer that fills in the audit. Call audit_free afterwards. */
consumer audit_start(audit *self, const parse_rules *rules, uint64_t max_n);

/* The format in which further cases belong: that of the first input with any text. */
input_format audit_format(const audit *self);

/* The mistakes that tests like these could catch, and those of them that no case does. */
mistake_set audit_applicable(const audit *self);
mistake_set audit_survivors(const audit *self);

/* Why a mistake that is not applicable was left out. */
const char *audit_skip_reason(const audit *self, mistake which);

void audit_free(audit *self);

#endif
