#ifndef PARSE_JSON_STRING_H
#define PARSE_JSON_STRING_H

#include "base/arena.h"

/* Writes the inside of a JSON or Python string with its escapes undone, which is never longer,
 * and returns that text. An escape that neither knows is kept as it is. */
span json_unescape(span inside, char *to);

/* The same, in `memory`. Without memory, no text. */
span json_unescaped(span inside, arena *memory);

/* Whether `word` is a number, or a constant of JSON or Python. */
bool json_is_literal(span word);

#endif
