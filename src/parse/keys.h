/* The names of a record's fields, as JSON keys and as CSV headers. */
#ifndef PARSE_KEYS_H
#define PARSE_KEYS_H

#include "base/span.h"

typedef enum key {
    KEY_TREE,
    KEY_N,
    KEY_X,
    KEY_ID,
    KEY_EXPECTED, /* the three answers, the most trusted first */
    KEY_ANSWER,
    KEY_OUTPUT,
    KEY_INPUT,
    KEY_ARGS,
    KEY_OTHER
} key;

enum { KEY_COUNT = KEY_OTHER };

static inline key key_named(span name)
{
    switch (name.length) {
    case 1:
        return span_is(name, "n") ? KEY_N : span_is(name, "x") ? KEY_X : KEY_OTHER;
    case 2:
        return span_is(name, "id") ? KEY_ID : KEY_OTHER;
    case 4:
        if (span_is(name, "root") || span_is(name, "tree"))
            return KEY_TREE;
        return span_is(name, "args") ? KEY_ARGS : KEY_OTHER;
    case 5:
        return span_is(name, "input") ? KEY_INPUT : KEY_OTHER;
    case 6:
        if (span_is(name, "answer"))
            return KEY_ANSWER;
        return span_is(name, "output") ? KEY_OUTPUT : KEY_OTHER;
    default:
        return span_is(name, "expected") ? KEY_EXPECTED : KEY_OTHER;
    }
}

/* The cause of a `syntax` row for a record that has this field twice. */
const char *key_given_twice(key repeated);

/* Whether a record and its `input` both give a field, and not as the same integer. */
bool fields_disagree(span a, span b);

/* The most trusted of the answers in `fields`, indexed by key, that is not blank. */
span choose_answer(const span fields[KEY_COUNT]);

#endif
