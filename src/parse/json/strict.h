/* Spells text, and values as the reader accepts them, in JSON that any reader does. Appending never
 * writes a control character, since that could drive a terminal. */
#ifndef PARSE_JSON_STRICT_H
#define PARSE_JSON_STRICT_H

#include "base/arena.h"
#include "base/buffer.h"

/* `text` must be UTF-8. */
void json_append_string(buffer *to, span text);

/* The value may be in Python's spelling or have comments. NaN becomes null, and anything else that
 * JSON cannot say becomes a string. */
void json_append_compact(buffer *to, span written, arena *scratch);

/* Whether a value that the tokenizer took, and that is UTF-8, can be copied as it stands. */
bool json_is_strict(span written);

bool json_is_number(span word);

#endif
