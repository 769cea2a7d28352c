/* Takes apart a list or an object whose text is all in view, and that the walker has passed. */
#ifndef PARSE_JSON_ELEMENTS_H
#define PARSE_JSON_ELEMENTS_H

#include "parse/array.h"
#include "parse/rules.h"

typedef struct element {
    span name; /* in an object */
    span text; /* as it is written */
} element;

static inline bool is_json_collection(span text)
{
    return text.length >= 2 && closer_of(*text.at);
}

static inline bool is_json_string(span text)
{
    return text.length >= 2 && is_quote(*text.at) && span_end(text)[-1] == *text.at;
}

/* Of a collection or a string. */
static inline span inside_of(span text)
{
    return (span){text.at + 1, text.length - 2};
}

/* Takes the next one from the inside of a collection. Returns false after the last. */
bool take_element(span *rest, element *next);

/* A string's inside with its escapes undone, or else the text as it is written. */
span element_text(span written, arena *memory);

/* The values that an object, or else its `input`, has under the names of --keep. */
kept_value *json_kept_values(const parse_rules *rules, span object, arena *memory);

#endif
