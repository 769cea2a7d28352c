#ifndef CONVERT_REJECT_LINE_H
#define CONVERT_REJECT_LINE_H

#include "batch/fields.h"

/* Appends a line of JSON about a record that is not written. `row` needs its origin. */
void reject_line_append(const section *place, const result *row, arena *scratch, buffer *to);

#endif
