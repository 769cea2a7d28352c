#include "judge/kit/check_call.h"

#include <errno.h>
#include <string.h>

/* By the kind of ruling. The words are testlib's, and some judges look for them. */
static const struct {
    const char *words;
    const char *outcome; /* in a report with -appes */
    int exit_codes[2];   /* by protocol */
} rulings[] = {
    {"ok", "accepted", {42, 0}},
    {"wrong answer", "wrong-answer", {43, 1}},
    {"wrong output format", "presentation-error", {43, 2}},
    {"FAIL", "fail", {2, 3}},
};

int checker_exit_code(protocol judge, ruling_kind kind)
{
    return rulings[kind].exit_codes[judge];
}

static ruling judge_files(const check_call *call, failure *why)
{
    bool is_kattis = call->judge == PROTOCOL_KATTIS;
    const char *answer_path = call->operands[is_kattis ? 1 : 2];
    FILE *output = is_kattis ? stdin : fopen(call->operands[1], "rb");
    if (!output && errno != ENOENT) /* a missing one is the contestant's doing */
        fail_errno(why, "cannot open %s", call->operands[1]);
    FILE *answer = fopen(answer_path, "rb");
    if (!answer)
        fail_errno(why, "cannot open %s", answer_path);

    checker judging;
    checker_start(&judging, call->style, output, answer);
    bool is_read = why->kind == FAILURE_NONE &&
                   call->read_cases(call->context, call->operands[0], &judging, why);
    ruling made = is_read ? checker_finish(&judging) : ruling_of_failure(why);
    if (answer)
        (void)fclose(answer);
    if (output && !is_kattis)
        (void)fclose(output);
    return made;
}

/* These two leave any error to ferror. */
static void write_ruling(FILE *to, const ruling *made)
{
    (void)fprintf(to, "%s %s\n", rulings[made->kind].words, made->message);
}

static void write_xml(FILE *to, const ruling *made)
{
    (void)fprintf(to, "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"%s\">",
                  rulings[made->kind].outcome);
    for (const char *at = made->message; *at; at++)
        (void)fprintf(to, strchr("<>&\"", *at) ? "&#%d;" : "%c",
                      *at >= ' ' && *at <= '~' ? *at : '?');
    (void)fputs("</result>\n", to);
}

static bool write_report(const check_call *call, const ruling *made, failure *why)
{
    bool is_kattis = call->judge == PROTOCOL_KATTIS;
    char path[FILENAME_MAX + 32]; /* so that fopen sees when a name is too long */
    if (!is_kattis && call->operand_count < 4)
        return true;
    (void)snprintf(path, sizeof path, is_kattis ? "%s/judgemessage.txt" : "%s",
                   call->operands[is_kattis ? 2 : 3]);
    FILE *file = fopen(path, "w");
    if (!file)
        return fail_errno(why, "cannot write %s", path);
    bool is_xml = !is_kattis && call->operand_count > 4 && is_appes_flag(call->operands[4]);
    (is_xml ? write_xml : write_ruling)(file, made);
    bool is_written = !ferror(file);
    return (fclose(file) == 0 && is_written) || fail_errno(why, "cannot write %s", path);
}

bool is_appes_flag(const char *word)
{
    return strcmp(word, "-appes") == 0 || strcmp(word, "-APPES") == 0;
}

int check_call_run(const check_call *call, FILE *errors)
{
    failure why = NO_FAILURE;
    bool is_called_right = call->operand_count >= 3 && *call->operands[2] != '\0';
    if (!is_called_right)
        fail(&why, FAILURE_USAGE, "the checker needs three arguments: %s",
             call->judge == PROTOCOL_KATTIS ? "INPUT ANSWER FEEDBACK_DIR" : "INPUT OUTPUT ANSWER");
    ruling made = is_called_right ? judge_files(call, &why) : ruling_of_failure(&why);
    if (is_called_right && !write_report(call, &made, &why) && made.kind != RULING_FAILURE)
        made = ruling_of_failure(&why);
    if (call->judge == PROTOCOL_TESTLIB || made.kind == RULING_FAILURE)
        write_ruling(errors, &made); /* the exit code holds the verdict all the same */
    return checker_exit_code(call->judge, made.kind);
}
