#include "judge/kit/checker.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

output_token read_token(byte_reader *from)
{
    output_token read = {{0}};
    while (isspace(byte_reader_peek(from)))
        byte_reader_advance(from);
    for (size_t length = 0; length < LONGEST_TOKEN; byte_reader_advance(from)) {
        int byte = byte_reader_peek(from);
        if (byte == EOF || isspace(byte))
            break;
        read.text[length++] = (char)(byte > ' ' && byte <= '~' ? byte : '?');
    }
    return read;
}

/* Case does not matter. */
static bool token_is(const output_token *self, const char *letters)
{
    size_t same = 0;
    while (letters[same] && tolower(self->text[same]) == tolower(letters[same]))
        same++;
    return letters[same] == self->text[same];
}

token_kind token_integer(const output_token *self, int64_t *value)
{
    const char *digits = self->text + (self->text[0] == '-');
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || digits[count] != '\0' || (digits[0] == '0' && strcmp(self->text, "0") != 0))
        return TOKEN_NO_INTEGER;
    errno = 0;
    *value = strtoll(self->text, NULL, 10);
    return errno == ERANGE ? TOKEN_HUGE_INTEGER : TOKEN_INTEGER;
}

static check_result PRINTF_LIKE(2, 3) make_result(check_status kind, const char *format, ...)
{
    check_result made = {kind, ""};
    va_list values;
    va_start(values, format);
    (void)vsnprintf(made.message, sizeof made.message, format, values);
    va_end(values);
    return made;
}

static check_result check_result_of_failure(const failure *why)
{
    return make_result(CHECK_FAILURE, "%s", why->message);
}

void checker_start(checker *self, answer_style style, FILE *output, FILE *answer)
{
    memset(self, 0, sizeof *self);
    self->style = style;
    byte_reader_start(&self->output.text, output, "the output");
    byte_reader_start(&self->answer.text, answer, "the answer file");
    if (!output)
        self->output.found = make_result(CHECK_UNREADABLE, "there is no output file");
}

static check_result judge_move(byte_reader *text, const checked_case *game)
{
    output_token move = read_token(text);
    int64_t y = 0;
    token_kind kind = token_integer(&move, &y);
    if (move.text[0] == '\0')
        return make_result(CHECK_WRONG, "expected a move y, found the end of the file");
    if (kind == TOKEN_NO_INTEGER)
        return make_result(CHECK_UNREADABLE, "expected a move y, found '%s'", move.text);
    if (kind == TOKEN_INTEGER && y == game->x)
        return make_result(CHECK_WRONG, "y = %s is red's own node", move.text);
    uint32_t score = kind == TOKEN_INTEGER ? game->score_of(game->board, game->x, y) : 0;
    if (score == 0)
        return make_result(CHECK_WRONG, "y = %s is the label of no node, or of several", move.text);
    return make_result(score > game->n / 2 ? CHECK_ACCEPTED : CHECK_WRONG,
                       "y = %s does not win: blue gets %" PRIu32 " of %" PRIu32 " nodes", move.text,
                       score, game->n);
}

static check_result judge_answer(answer_style style, byte_reader *text, const checked_case *game)
{
    static const check_result accepted = {CHECK_ACCEPTED, ""};
    output_token token = read_token(text);
    const char *right = verdict_word(style, game->is_win);
    if (token_is(&token, right))
        return has_move(style, game->is_win) ? judge_move(text, game) : accepted;
    if (token.text[0] == '\0')
        return make_result(CHECK_WRONG, "expected %s, found the end of the file", right);
    if (token_is(&token, verdict_word(style, !game->is_win)))
        return make_result(CHECK_WRONG, "expected %s, found %s", right, token.text);
    return make_result(CHECK_UNREADABLE, "expected %s or %s, found '%s'", verdict_word(style, true),
                       verdict_word(style, false), token.text);
}

static bool is_still_read(const judged_file *judged)
{
    return judged->text.stream && judged->found.kind == CHECK_ACCEPTED;
}

static void judge_case(answer_style style, judged_file *judged, const checked_case *game)
{
    if (!is_still_read(judged))
        return;
    check_result made = judge_answer(style, &judged->text, game);
    if (made.kind == CHECK_ACCEPTED)
        judged->passed++;
    else
        judged->found =
            make_result(made.kind, "case %" PRIu64 ": %s", judged->passed + 1, made.message);
}

void checker_judge(checker *self, const checked_case *game)
{
    judge_case(self->style, &self->answer, game);
    judge_case(self->style, &self->output, game);
}

static void judge_end(judged_file *judged)
{
    if (!is_still_read(judged))
        return;
    output_token extra = read_token(&judged->text);
    if (extra.text[0] != '\0')
        judged->found = make_result(CHECK_WRONG, "'%s' stands after the last answer", extra.text);
}

check_result checker_finish(checker *self)
{
    judge_end(&self->answer);
    judge_end(&self->output);
    failure why = NO_FAILURE;
    if (!byte_reader_check(&self->answer.text, &why) ||
        !byte_reader_check(&self->output.text, &why))
        return check_result_of_failure(&why);
    if (self->answer.found.kind != CHECK_ACCEPTED)
        return make_result(CHECK_FAILURE, "the answer file is wrong: %s",
                           self->answer.found.message);
    if (self->output.found.kind != CHECK_ACCEPTED)
        return self->output.found;
    return make_result(CHECK_ACCEPTED, "%" PRIu64 " case%s", self->output.passed,
                       self->output.passed == 1 ? "" : "s");
}

/* By check_status. The words are testlib's, and some judges look for them. */
static const struct {
    const char *words;
    const char *outcome; /* in a report with -appes */
    int exit_codes[3];   /* by protocol */
} statuses[] = {
    {"ok", "accepted", {42, 0, 0}},
    {"wrong answer", "wrong-answer", {43, 1, 0}},
    {"wrong output format", "presentation-error", {43, 2, 0}},
    {"FAIL", "fail", {2, 3, 1}},
};

int checker_exit_code(protocol judge, check_status kind)
{
    return statuses[kind].exit_codes[judge];
}

static check_result judge_files(const check_call *call, failure *why)
{
    bool is_kattis = call->judge == PROTOCOL_KATTIS;
    const char *output_path = call->operands[call->judge == PROTOCOL_TESTLIB ? 1 : 2];
    const char *answer_path = call->operands[call->judge == PROTOCOL_TESTLIB ? 2 : 1];
    FILE *output = is_kattis ? stdin : fopen(output_path, "rb");
    if (!output && errno != ENOENT) /* a missing one is the contestant's doing */
        fail_errno(why, "cannot open %s", output_path);
    FILE *answer = fopen(answer_path, "rb");
    if (!answer)
        fail_errno(why, "cannot open %s", answer_path);

    checker judging;
    checker_start(&judging, call->style, output, answer);
    bool is_read = why->kind == FAILURE_NONE &&
                   call->read_cases(call->context, call->operands[0], &judging, why);
    check_result made = is_read ? checker_finish(&judging) : check_result_of_failure(why);
    if (answer)
        (void)fclose(answer);
    if (output && !is_kattis)
        (void)fclose(output);
    return made;
}

/* These two leave any error to ferror. */
static void write_result(FILE *to, const check_result *made)
{
    (void)fprintf(to, "%s %s\n", statuses[made->kind].words, made->message);
}

static void write_xml(FILE *to, const check_result *made)
{
    (void)fprintf(to, "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"%s\">",
                  statuses[made->kind].outcome);
    for (const char *at = made->message; *at; at++)
        (void)fprintf(to, strchr("<>&\"", *at) ? "&#%d;" : "%c",
                      *at >= ' ' && *at <= '~' ? *at : '?');
    (void)fputs("</result>\n", to);
}

static bool write_report(const check_call *call, const check_result *made, failure *why)
{
    bool is_kattis = call->judge == PROTOCOL_KATTIS;
    char path[FILENAME_MAX + 32]; /* so that fopen sees when a name is too long */
    if (call->judge == PROTOCOL_CMS || (!is_kattis && call->operand_count < 4))
        return true;
    (void)snprintf(path, sizeof path, is_kattis ? "%s/judgemessage.txt" : "%s",
                   call->operands[is_kattis ? 2 : 3]);
    FILE *file = fopen(path, "w");
    if (!file)
        return fail_errno(why, "cannot write %s", path);
    bool is_xml = !is_kattis && call->operand_count > 4 && is_appes_flag(call->operands[4]);
    (is_xml ? write_xml : write_result)(file, made);
    bool is_written = !ferror(file);
    return (fclose(file) == 0 && is_written) || fail_errno(why, "cannot write %s", path);
}

bool is_appes_flag(const char *argument)
{
    return strcmp(argument, "-appes") == 0 || strcmp(argument, "-APPES") == 0;
}

int check_call_run(const check_call *call, FILE *errors)
{
    failure why = NO_FAILURE;
    bool is_called_right = call->operand_count >= 3 && *call->operands[2] != '\0';
    if (!is_called_right)
        fail(&why, FAILURE_USAGE, "the checker needs three arguments: %s",
             call->judge == PROTOCOL_KATTIS ? "INPUT ANSWER FEEDBACK_DIR" : "INPUT OUTPUT ANSWER");
    check_result made = is_called_right ? judge_files(call, &why) : check_result_of_failure(&why);
    if (is_called_right && !write_report(call, &made, &why) && made.kind != CHECK_FAILURE)
        made = check_result_of_failure(&why);
    if (call->judge == PROTOCOL_TESTLIB || made.kind == CHECK_FAILURE)
        write_result(errors, &made); /* the exit code holds the verdict all the same */
    if (call->judge == PROTOCOL_CMS && made.kind != CHECK_FAILURE) {
        /* Contestants see the message, so it says nothing of the test. */
        (void)fputs(made.kind == CHECK_ACCEPTED ? "1.0\n" : "0.0\n", stdout);
        (void)fputs(made.kind == CHECK_ACCEPTED ? "translate:success\n" : "translate:wrong\n",
                    errors);
    }
    return checker_exit_code(call->judge, made.kind);
}
