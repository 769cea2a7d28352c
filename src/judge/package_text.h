/* Fills in the texts of a package from its order. */
#ifndef JUDGE_PACKAGE_TEXT_H
#define JUDGE_PACKAGE_TEXT_H

#include "base/buffer.h"
#include "judge/package_order.h"

/* Appends `text` with each @NAME@ that we know replaced by its value. With a subtask, the points
 * and the limit on n are its own. */
void template_append(const package_order *order, const subtask *group, span text, buffer *to);

/* Appends a shipped solution, which is written for the `move` style, in the order's style. */
void solution_append(const package_order *order, span text, buffer *to);

#endif
