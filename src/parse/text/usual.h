/* The short way through a line of the text format. Nearly every line of a large file is lists,
 * integers and verdicts, bare or named, spelled the usual way. For those this gives the same facts
 * as the grammar, sooner. */
#ifndef PARSE_TEXT_USUAL_H
#define PARSE_TEXT_USUAL_H

#include "parse/text/line.h"

/* Returns where it stopped, or NULL. Unless that is the line's end, its facts mean nothing. */
const char *take_usual_line(text_line *self, const kernel *with, const char *at, const char *end);

#endif
