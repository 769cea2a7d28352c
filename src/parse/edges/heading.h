/* Tells from the start of a file whether its cases begin with "n x", or with n alone. */
#ifndef PARSE_EDGES_HEADING_H
#define PARSE_EDGES_HEADING_H

#include "base/arena.h"
#include "parse/kernel.h"

/* Whether the lines fit trees that each begin with n alone, and do not fit "n x". Unless they are
 * the whole file, they may stop anywhere. */
bool edges_lack_x(const kernel *with, span lines, bool is_whole_file, arena *memory);

#endif
