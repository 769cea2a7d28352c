/* One call of the checker by a judge: from its arguments to a message and an exit code.
 *
 *     Kattis    INPUT ANSWER FEEDBACK_DIR, with the output on standard input
 *     testlib   INPUT OUTPUT ANSWER [REPORT [-appes]]
 *
 * A judge may add further arguments, which mean nothing here. */
#ifndef JUDGE_KIT_CHECK_CALL_H
#define JUDGE_KIT_CHECK_CALL_H

#include "judge/kit/checker.h"
#include "judge/kit/protocol.h"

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

bool is_appes_flag(const char *word);
int checker_exit_code(protocol judge, ruling_kind kind);

#endif
