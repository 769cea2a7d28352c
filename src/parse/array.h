/* The general parser: every spelling of an array. The kernels are tested against it. */
#ifndef PARSE_ARRAY_H
#define PARSE_ARRAY_H

#include "parse/rules.h"
#include "parse/values.h"

/* What is wrong with an array: a phrase that follows the quoted `culprit`. */
typedef struct array_cause {
    span culprit;
    const char *phrase;
} array_cause;

/* Reads all of `text`: entries split by commas or else by spaces, in brackets or bare.
 * If it returns false, either `memory` has failed or `cause` is set. */
bool array_parse(span text, const null_spelling *null, arena *memory, label_array *array,
                 array_cause *cause);

/* The bracket that closes this one, or NUL if it opens nothing. */
static inline char closer_of(char opener)
{
    return (char)(opener == '[' ? ']' : opener == '{' ? '}' : opener == '(' ? ')' : '\0');
}

/* Whether text could only have been meant as an array, going by how it starts. */
bool starts_like_array(span text);

/* What a run of entries holds. */
typedef struct entries_survey {
    size_t count;
    size_t labels;
    bool has_distinct_labels;
} entries_survey;

/* Whether `text` is nothing but entries, split by commas or blanks. A small n is none here,
 * since it is more likely the count. */
bool survey_entries(span text, const null_spelling *null, entries_survey *found);

#endif
