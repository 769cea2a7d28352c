#include "judge/kit/check_call.h"

#include <errno.h>

#include "base/buffer.h"

/* What each protocol has for a ruling. The names are testlib's, which Polygon's users know. */
static const struct {
    const char *name;
    int exit_codes[2];
} rulings[] = {
    [RULING_ACCEPTED] = {"ok", {[PROTOCOL_KATTIS] = 42, [PROTOCOL_TESTLIB] = 0}},
    [RULING_WRONG] = {"wrong answer", {[PROTOCOL_KATTIS] = 43, [PROTOCOL_TESTLIB] = 1}},
    [RULING_UNREADABLE] = {"wrong output format", {[PROTOCOL_KATTIS] = 43, [PROTOCOL_TESTLIB] = 2}},
    [RULING_FAILURE] = {"FAIL", {[PROTOCOL_KATTIS] = 2, [PROTOCOL_TESTLIB] = 3}},
};

int checker_exit_code(protocol judge, ruling_kind kind)
{
    return rulings[kind].exit_codes[judge];
}

static ruling judge_streams(const check_call *call, FILE *output, FILE *answer)
{
    checker judging;
    failure why = {0};
    checker_start(&judging, call->style, output, answer);
    return call->read_cases(call->context, call->operands[0], &judging, &why)
               ? checker_finish(&judging)
               : ruling_of_failure(&why);
}

static ruling ruling_of_unopened(const char *path)
{
    failure why = {0};
    fail_errno(&why, "cannot open %s", path);
    return ruling_of_failure(&why);
}

static ruling judge_output(const check_call *call, FILE *output, const char *answer_path)
{
    FILE *answer = fopen(answer_path, "rb");
    if (!answer)
        return ruling_of_unopened(answer_path);
    ruling made = judge_streams(call, output, answer);
    (void)fclose(answer);
    return made;
}

static bool write_ruling(FILE *to, const ruling *made)
{
    return fprintf(to, "%s: %s\n", rulings[made->kind].name, made->message) >= 0;
}

static bool write_feedback(const char *directory, const ruling *made, failure *why)
{
    buffer path = {0};
    if (!buffer_printf(&path, "%s/judgemessage.txt", directory))
        return fail_memory(why);
    FILE *file = fopen(path.bytes, "w");
    bool is_written = file && write_ruling(file, made);
    if ((file && fclose(file) != 0) || !is_written)
        is_written = fail_errno(why, "cannot write %s", path.bytes);
    buffer_free(&path);
    return is_written;
}

static ruling judge_for_kattis(const check_call *call)
{
    failure why = {0};
    ruling made = judge_output(call, stdin, call->operands[1]);
    return write_feedback(call->operands[2], &made, &why) || made.kind == RULING_FAILURE
               ? made
               : ruling_of_failure(&why);
}

static ruling judge_for_testlib(const check_call *call)
{
    FILE *output = fopen(call->operands[1], "rb");
    if (!output && errno != ENOENT) /* a missing one is the contestant's doing */
        return ruling_of_unopened(call->operands[1]);
    ruling made = judge_output(call, output, call->operands[2]);
    if (output)
        (void)fclose(output);
    return made;
}

static ruling judge_call(const check_call *call)
{
    bool is_kattis = call->judge == PROTOCOL_KATTIS;
    if (call->operand_count >= 3 && *call->operands[2] != '\0')
        return is_kattis ? judge_for_kattis(call) : judge_for_testlib(call);
    failure why = {0};
    fail(&why, FAILURE_USAGE, "the checker needs three arguments: %s",
         is_kattis ? "INPUT ANSWER FEEDBACK_DIR" : "INPUT OUTPUT ANSWER");
    return ruling_of_failure(&why);
}

int check_call_run(const check_call *call, FILE *errors)
{
    ruling made = judge_call(call);
    if (call->judge == PROTOCOL_TESTLIB || made.kind == RULING_FAILURE)
        (void)write_ruling(errors, &made); /* the exit code holds the verdict all the same */
    return checker_exit_code(call->judge, made.kind);
}
