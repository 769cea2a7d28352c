/* The general parser: every spelling of an array. The kernels are tested against it. */
#ifndef PARSE_ARRAY_H
#define PARSE_ARRAY_H

#include "parse/rules.h"

/* What is wrong with an array: a phrase that follows the quoted `culprit`. */
typedef struct array_cause {
    span culprit;
    const char *phrase;
} array_cause;

/* Reads all of `text`: entries split by commas or else by spaces, in brackets or bare.
 * If it returns false, either `memory` has failed or `cause` is set. */
bool array_parse(span text, const null_spelling *null, arena *memory, label_array *array,
                 array_cause *cause);

/* Whether `word` is one of the built-in spellings of a missing child. */
bool is_null_word(span word);

/* Whether `word` is a number of any kind, or spells a missing child. */
bool is_entry(span word);

/* Whether trimmed text is blank, or a language's word for nothing. */
bool is_no_value(span text);

/* Whether text could only have been meant as an array, going by how it starts. */
bool starts_like_array(span text);

#endif
