/* Judges an output from the cases themselves, and so accepts every winning move.
 *
 * The answer file is no source of truth: it is judged like the output, and to its end whatever the
 * output did, so that a wrong answer file is always the judge's failure. */
#ifndef JUDGE_KIT_CHECKER_H
#define JUDGE_KIT_CHECKER_H

#include "judge/kit/byte_reader.h"
#include "judge/kit/protocol.h"
#include "judge/kit/style.h"

/* Longer than any right token, so the rest of a longer one need not be read. */
enum { LONGEST_TOKEN = 32 };

/* What stands between blanks in an untrusted text. It is safe to quote: '?' stands for each byte
 * that is not printable ASCII. Empty at the end. */
typedef struct output_token {
    char text[LONGEST_TOKEN + 1];
} output_token;

output_token read_token(byte_reader *from);

typedef enum token_kind {
    TOKEN_NO_INTEGER, /* also one with a plus sign or a leading zero */
    TOKEN_INTEGER,
    TOKEN_HUGE_INTEGER /* beyond 64 bits */
} token_kind;

token_kind token_integer(const output_token *self, int64_t *value);

typedef enum check_status {
    CHECK_ACCEPTED,
    CHECK_WRONG,      /* also for a token too few or too many */
    CHECK_UNREADABLE, /* a token that is not of the kind that was due */
    CHECK_FAILURE     /* of the judge, and not of the contestant */
} check_status;

typedef struct check_result {
    check_status kind;
    char message[512]; /* one line, with no line end */
} check_result;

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
    byte_reader text;
    check_result found;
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
check_result checker_finish(checker *self);

/* One call of the checker by a judge: from its arguments to a message and an exit code.
 *
 *     Kattis    INPUT ANSWER FEEDBACK_DIR, with the output on standard input
 *     testlib   INPUT OUTPUT ANSWER [REPORT [-appes]]
 *     CMS       INPUT ANSWER OUTPUT, with the score on standard output
 *
 * A judge may add further arguments, which mean nothing here. */
typedef struct check_call {
    protocol judge;
    answer_style style;
    const char *const *operands;
    size_t operand_count;
    /* Gives each case of the file at `path` to checker_judge, in order. */
    bool (*read_cases)(const void *context, const char *path, checker *to, failure *why);
    const void *context;
} check_call;

/* Returns the exit code. `errors` gets what the protocol wants on standard error. */
int check_call_run(const check_call *call, FILE *errors);

bool is_appes_flag(const char *argument);
int checker_exit_code(protocol judge, check_status kind);

#endif
