/* Notices a string that seems to hold a case: a list of three entries or more, and a number soon
 * after it. The text may come in pieces. */
#ifndef PARSE_LOOKALIKE_H
#define PARSE_LOOKALIKE_H

#include "base/span.h"

/* Starts zeroed. */
typedef struct case_watch {
    enum { BEFORE_LIST, AT_LIST, IN_LIST, AFTER_LIST, CASE_SEEN } place;
    unsigned count; /* of commas in the list, then of bytes after it */
} case_watch;

void case_watch_add(case_watch *self, span text);

static inline bool seems_to_hold_case(span text)
{
    case_watch watch = {0};
    case_watch_add(&watch, text);
    return watch.place == CASE_SEEN;
}

#endif
