/* The line that a model solution prints for a case. */
#ifndef JUDGE_ANSWER_LINE_H
#define JUDGE_ANSWER_LINE_H

#include "base/buffer.h"
#include "game/outcome.h"
#include "judge/kit/style.h"

/* Returns false without memory. */
bool answer_line_append(answer_style style, const outcome *game, buffer *to);

#endif
