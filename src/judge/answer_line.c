#include "judge/answer_line.h"

#include "base/number.h"

bool answer_line_append(answer_style style, const outcome *game, buffer *to)
{
    span word = span_of(verdict_word(style, blue_wins(game)));
    char *at = buffer_reserve(to, word.length + 1 + NUMBER_ROOM);
    if (!at)
        return false;
    memcpy(at, word.at, word.length);
    at += word.length;
    if (has_move(style, blue_wins(game))) {
        *at = ' ';
        at = write_signed(at + 1, game->best_move);
    }
    *at = '\n';
    to->length = (size_t)(at + 1 - to->bytes);
    return true;
}
