/* A binary tree and its x as text, in each of the formats that are read. */
#ifndef REPORT_CASE_TEXT_H
#define REPORT_CASE_TEXT_H

#include "base/buffer.h"
#include "game/tree.h"
#include "parse/answer.h"
#include "parse/rules.h"

/* `format` is never FORMAT_AUTO, and whatever appends returns false without memory. */

/* With its dot. */
const char *case_extension(input_format format);

/* Appends what comes before a file's `count` records: a CSV header, or the line T of `edges`. */
bool case_append_heading(input_format format, uint64_t count, bool with_answers, buffer *to);

/* Appends one record, with its line end. `x` is a node, not a label, and the sizes need not be set.
 * `expected` may be ANSWER_NONE, and `edges` leaves it out.
 *
 * For `edges` the labels must be 1 to n, and the root trades labels with the node that has 1. Only
 * that format uses `scratch`. */
bool case_append(input_format format, const tree *written, uint32_t x, answer expected,
                 arena *scratch, buffer *to);

#endif
