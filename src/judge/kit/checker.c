#include "judge/kit/checker.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "judge/kit/word.h"

static ruling PRINTF_LIKE(2, 3) make_ruling(ruling_kind kind, const char *format, ...)
{
    ruling made = {kind, ""};
    va_list values;
    va_start(values, format);
    (void)vsnprintf(made.message, sizeof made.message, format, values);
    va_end(values);
    return made;
}

ruling ruling_of_failure(const failure *why)
{
    return make_ruling(RULING_FAILURE, "%s", why->message);
}

void checker_start(checker *self, answer_style style, FILE *output, FILE *answer)
{
    memset(self, 0, sizeof *self);
    self->style = style;
    scanner_start(&self->output.text, output, "the output");
    scanner_start(&self->answer.text, answer, "the answer file");
    if (!output)
        self->output.found = make_ruling(RULING_UNREADABLE, "there is no output file");
}

static ruling judge_move(scanner *text, const checked_case *game)
{
    output_word move = word_read(text);
    int64_t y = 0;
    word_kind kind = word_integer(&move, &y);
    if (move.text[0] == '\0')
        return make_ruling(RULING_WRONG, "expected a move y, found the end of the file");
    if (kind == WORD_NO_INTEGER)
        return make_ruling(RULING_UNREADABLE, "expected a move y, found '%s'", move.text);
    if (kind == WORD_INTEGER && y == game->x)
        return make_ruling(RULING_WRONG, "y = %s is red's own node", move.text);
    uint32_t score = kind == WORD_INTEGER ? game->score_of(game->board, game->x, y) : 0;
    if (score == 0)
        return make_ruling(RULING_WRONG, "y = %s is the label of no node, or of several",
                           move.text);
    return make_ruling(score > game->n / 2 ? RULING_ACCEPTED : RULING_WRONG,
                       "y = %s does not win: blue gets %" PRIu32 " of %" PRIu32 " nodes", move.text,
                       score, game->n);
}

static ruling judge_answer(answer_style style, scanner *text, const checked_case *game)
{
    static const ruling accepted = {RULING_ACCEPTED, ""};
    output_word word = word_read(text);
    const char *right = verdict_word(style, game->is_win);
    if (word_is(&word, right))
        return has_move(style, game->is_win) ? judge_move(text, game) : accepted;
    if (word.text[0] == '\0')
        return make_ruling(RULING_WRONG, "expected %s, found the end of the file", right);
    if (word_is(&word, verdict_word(style, !game->is_win)))
        return make_ruling(RULING_WRONG, "expected %s, found %s", right, word.text);
    return make_ruling(RULING_UNREADABLE, "expected %s or %s, found '%s'",
                       verdict_word(style, true), verdict_word(style, false), word.text);
}

static bool is_still_read(const judged_file *judged)
{
    return judged->text.stream && judged->found.kind == RULING_ACCEPTED;
}

static void judge_case(answer_style style, judged_file *judged, const checked_case *game)
{
    if (!is_still_read(judged))
        return;
    ruling made = judge_answer(style, &judged->text, game);
    if (made.kind == RULING_ACCEPTED)
        judged->passed++;
    else
        judged->found =
            make_ruling(made.kind, "case %" PRIu64 ": %s", judged->passed + 1, made.message);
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
    output_word extra = word_read(&judged->text);
    if (extra.text[0] != '\0')
        judged->found = make_ruling(RULING_WRONG, "'%s' stands after the last answer", extra.text);
}

ruling checker_finish(checker *self)
{
    judge_end(&self->answer);
    judge_end(&self->output);
    failure why = NO_FAILURE;
    if (!scanner_check(&self->answer.text, &why) || !scanner_check(&self->output.text, &why))
        return ruling_of_failure(&why);
    if (self->answer.found.kind != RULING_ACCEPTED)
        return make_ruling(RULING_FAILURE, "the answer file is wrong: %s",
                           self->answer.found.message);
    if (self->output.found.kind != RULING_ACCEPTED)
        return self->output.found;
    return make_ruling(RULING_ACCEPTED, "%" PRIu64 " case%s", self->output.passed,
                       self->output.passed == 1 ? "" : "s");
}
