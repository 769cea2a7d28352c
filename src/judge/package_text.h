/* Fills in the texts of data/package, and a setter's own statement, from a package's options. */
#ifndef JUDGE_PACKAGE_TEXT_H
#define JUDGE_PACKAGE_TEXT_H

#include "base/buffer.h"
#include "judge/package_options.h"

/* Appends `text` with each @NAME@ that we know replaced by its value. With a subtask, the points
 * and the limit on n are its own. */
void template_append(const package_options *options, const subtask *group, span text, buffer *to);

/* Appends the setter's statement, or else ours, which has no title and shows the figure. */
void statement_append(const package_options *options, buffer *to);

#define FIGURE_NAME "sample.png"
span statement_figure(void);

/* Appends an embedded solution, which is written for the `move` style, in the package's style. */
void solution_append(const package_options *options, span text, buffer *to);

#endif
