/* Judges an output from the cases themselves, and so accepts every winning move.
 *
 * The answer file is no source of truth: it is judged like the output, and to its end whatever the
 * output did, so that a wrong answer file is always the judge's failure. */
#ifndef JUDGE_KIT_CHECKER_H
#define JUDGE_KIT_CHECKER_H

#include "game/tree.h"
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
    char message[sizeof(failure) + 64]; /* one line, with no line end */
} ruling;

typedef struct checked_case {
    bool is_win;
    tree board; /* read only where has_move is true, like `x_node` */
    uint32_t x_node;
} checked_case;

/* One file of answers, and how it has done so far. */
typedef struct answer_sheet {
    scanner text;
    ruling ruling;
} answer_sheet;

typedef struct checker {
    answer_style style;
    uint64_t cases;
    answer_sheet output;
    answer_sheet answer;
} checker;

/* The streams stay the caller's. A NULL `output` is one that the contestant never wrote. */
void checker_start(checker *self, answer_style style, FILE *output, FILE *answer);

/* Judges the next case, in time linear in its size. */
void checker_judge(checker *self, const checked_case *game);

/* After the last case. */
ruling checker_finish(checker *self);

ruling ruling_of_failure(const failure *why);

#endif
