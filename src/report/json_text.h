/* Strings and values from an input, as compact JSON that is always valid. */
#ifndef REPORT_JSON_TEXT_H
#define REPORT_JSON_TEXT_H

#include "base/arena.h"
#include "base/buffer.h"

/* `text` must be UTF-8. */
void json_append_string(buffer *to, span text);

/* For a value as the JSON reader accepts it, which may be in Python's spelling or have comments.
 * NaN becomes null, and anything else that JSON cannot say becomes a string. */
void json_append_value(buffer *to, span written, arena *scratch);

#endif
