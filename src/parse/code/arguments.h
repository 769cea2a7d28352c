/* The values between two brackets, each with its name if it has one. */
#ifndef PARSE_CODE_ARGUMENTS_H
#define PARSE_CODE_ARGUMENTS_H

#include "parse/code/expression.h"

enum { MOST_ARGUMENTS = 16 };

typedef struct argument {
    const word_traits *name; /* NULL if it has none */
    bool is_assigned;        /* with =, as an argument is and a key is not */
    term value;
} argument;

typedef struct arguments {
    argument each[MOST_ARGUMENTS];
    size_t count; /* any further ones only add to `seen` */
    bool has_id;
    mentions seen;
} arguments;

void read_arguments(code_context *self, terms inside, arguments *given);

size_t count_arguments(const arguments *given, term_kind kind);

/* The value of this kind, if there is exactly one. */
const term *only_argument(const arguments *given, term_kind kind);

bool has_named_argument(const arguments *given, term_kind kind);

#endif
