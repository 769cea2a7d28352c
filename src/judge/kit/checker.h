/* Judges an output from the cases themselves, and so accepts every winning move.
 *
 * The answer file is no source of truth: it is judged like the output, and to its end whatever the
 * output did, so that a wrong answer file is always the judge's failure. */
#ifndef JUDGE_KIT_CHECKER_H
#define JUDGE_KIT_CHECKER_H

#include "judge/kit/scanner.h"
#include "judge/kit/style.h"

typedef enum ruling_kind {
    RULING_ACCEPTED,
    RULING_WRONG,      /* also for a word too few or too many */
    RULING_UNREADABLE, /* a word that is not of the kind that was due */
    RULING_FAILURE     /* of the judge, and not of the contestant */
} ruling_kind;

typedef struct ruling {
    ruling_kind kind;
    char message[512]; /* one line, with no line end */
} ruling;

typedef struct checked_case {
    bool is_win;
    uint32_t n;
    int64_t x;
    const void *board;
    /* Blue's score with a reply other than x; 0 unless exactly one node has that label. */
    uint32_t (*score_of)(const void *board, int64_t x, int64_t y);
} checked_case;

/* One file of answers, and how it has done so far. */
typedef struct judged_file {
    scanner text;
    ruling found;
    uint64_t passed; /* cases */
} judged_file;

typedef struct checker {
    answer_style style;
    judged_file output;
    judged_file answer;
} checker;

/* The streams stay the caller's. A NULL `output` is one that the contestant never wrote, and a
 * NULL `answer` is not judged. */
void checker_start(checker *self, answer_style style, FILE *output, FILE *answer);

/* Judges the next case, in time linear in its size. */
void checker_judge(checker *self, const checked_case *game);

/* After the last case. */
ruling checker_finish(checker *self);

ruling ruling_of_failure(const failure *why);

#endif
