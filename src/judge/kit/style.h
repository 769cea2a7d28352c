/* How the answer to a case is spelled. */
#ifndef JUDGE_KIT_STYLE_H
#define JUDGE_KIT_STYLE_H

#include <stdbool.h>

typedef enum answer_style {
    STYLE_BOOL,  /* true or false */
    STYLE_YESNO, /* YES or NO */
    STYLE_MOVE   /* YES and a winning y, or NO */
} answer_style;

static inline const char *verdict_word(answer_style style, bool is_win)
{
    if (style == STYLE_BOOL)
        return is_win ? "true" : "false";
    return is_win ? "YES" : "NO";
}

static inline bool has_move(answer_style style, bool is_win)
{
    return style == STYLE_MOVE && is_win;
}

#endif
