#include "judge/kit/checker.h"

#include <inttypes.h>
#include <stdarg.h>

#include "judge/kit/word.h"

static ruling PRINTF_LIKE(2, 3) make_ruling(ruling_kind kind, const char *format, ...)
{
    ruling made = {.kind = kind};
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
    *self = (checker){.style = style,
                      .output.text = {.stream = output, .name = "the output"},
                      .answer.text = {.stream = answer, .name = "the answer file"}};
    if (!output)
        self->output.ruling = make_ruling(RULING_UNREADABLE, "there is no output file");
}

/* Marks the sheet as failed in the case at hand. */
static void PRINTF_LIKE(4, 5)
    mark(const checker *self, answer_sheet *sheet, ruling_kind kind, const char *format, ...)
{
    char cause[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    sheet->ruling = make_ruling(kind, "case %" PRIu64 ": %s", self->cases, cause);
}

static void judge_reply(const checker *self, answer_sheet *sheet, const checked_case *game,
                        uint32_t y_node)
{
    const tree *board = &game->board;
    uint32_t score = tree_reply_score(board, game->x_node, y_node);
    if (!is_winning_score(score, board->n))
        mark(self, sheet, RULING_WRONG,
             "y = %" PRId64 " does not win: blue gets %" PRIu32 " of %" PRIu32 " nodes",
             board->label[y_node], score, board->n);
}

static void judge_move(const checker *self, answer_sheet *sheet, const checked_case *game)
{
    output_word move = word_read(&sheet->text);
    int64_t y = 0;
    uint32_t y_node = 0;
    word_kind kind = word_integer(&move, &y);
    unsigned matches =
        kind == WORD_INTEGER ? find_label(game->board.label, game->board.n, y, &y_node) : 0;
    if (move.text[0] == '\0')
        mark(self, sheet, RULING_WRONG, "expected a move y, found the end of the file");
    else if (kind == WORD_NO_INTEGER)
        mark(self, sheet, RULING_UNREADABLE, "expected a move y, found '%s'", move.text);
    else if (matches != 1)
        mark(self, sheet, RULING_WRONG, "y = %s is the label of %s", move.text,
             matches == 0 ? "no node" : "several nodes");
    else if (y_node == game->x_node)
        mark(self, sheet, RULING_WRONG, "y = %s is red's own node", move.text);
    else
        judge_reply(self, sheet, game, y_node);
}

static void judge_case(const checker *self, answer_sheet *sheet, const checked_case *game)
{
    if (sheet->ruling.kind != RULING_ACCEPTED)
        return;
    output_word word = word_read(&sheet->text);
    span found = span_of(word.text);
    const char *right = verdict_word(self->style, game->is_win);
    if (found.length == 0)
        mark(self, sheet, RULING_WRONG, "expected %s, found the end of the file", right);
    else if (span_is(found, verdict_word(self->style, !game->is_win)))
        mark(self, sheet, RULING_WRONG, "expected %s, found %s", right, word.text);
    else if (!span_is(found, right))
        mark(self, sheet, RULING_UNREADABLE, "expected %s or %s, found '%s'",
             verdict_word(self->style, true), verdict_word(self->style, false), word.text);
    else if (has_move(self->style, game->is_win))
        judge_move(self, sheet, game);
}

void checker_judge(checker *self, const checked_case *game)
{
    self->cases++;
    judge_case(self, &self->answer, game);
    judge_case(self, &self->output, game);
}

static void judge_end(answer_sheet *sheet)
{
    if (sheet->ruling.kind != RULING_ACCEPTED)
        return;
    output_word extra = word_read(&sheet->text);
    if (extra.text[0] != '\0')
        sheet->ruling = make_ruling(RULING_WRONG, "'%s' stands after the last answer", extra.text);
}

ruling checker_finish(checker *self)
{
    judge_end(&self->answer);
    judge_end(&self->output);
    failure why = {0};
    if (!scanner_check(&self->answer.text, &why) || !scanner_check(&self->output.text, &why))
        return ruling_of_failure(&why);
    if (self->answer.ruling.kind != RULING_ACCEPTED)
        return make_ruling(RULING_FAILURE, "the answer file is wrong: %s",
                           self->answer.ruling.message);
    if (self->output.ruling.kind != RULING_ACCEPTED)
        return self->output.ruling;
    return make_ruling(RULING_ACCEPTED, "%" PRIu64 " case%s", self->cases,
                       self->cases == 1 ? "" : "s");
}
