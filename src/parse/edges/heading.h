/* Tells headings from edges, which look alike: by whether the lines after them fit. */
#ifndef PARSE_EDGES_HEADING_H
#define PARSE_EDGES_HEADING_H

#include "base/arena.h"
#include "parse/kernel.h"

/* Whether the lines fit trees that each begin with n alone, and do not fit "n x". Unless they are
 * the whole file, they may stop anywhere. */
bool edges_lack_x(const kernel *with, span lines, bool is_whole_file, arena *memory);

/* A line that seems to be a heading of so many integers, since a few cases fit before it; or NULL.
 */
const char *edges_guess_heading(const kernel *with, span lines, size_t heading);

#endif
