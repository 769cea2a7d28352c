/* The solution in an answer that is written in Markdown. */
#ifndef JUDGE_RUN_MARKDOWN_H
#define JUDGE_RUN_MARKDOWN_H

#include "judge/run/source.h"

/* If the text is Markdown, leaves only the code of its last solution, on the lines where it was.
 * LANGUAGE_NONE becomes that block's language, if there is one. False if memory runs out. */
bool markdown_unfence(language *written_in, buffer *text);

#endif
