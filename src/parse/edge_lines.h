/* Reads the lines of an edge list. */
#ifndef PARSE_EDGE_LINES_H
#define PARSE_EDGE_LINES_H

#include "game/edge_tree.h"
#include "parse/kernel.h"
#include "parse/record.h"

/* Reads a line of one or two integers, and returns how many; 0 for any other line. */
size_t read_integer_line(span line, span words[2], int64_t values[2]);

/* Adds the record's n - 1 edges to a started tree, and roots it. Returns OK, or another status
 * with *cause set. */
treecolor_status read_edge_lines(const kernel *with, const record *found, edge_tree *edges,
                                 arena *memory, span *cause);

#endif
