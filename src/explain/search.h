/* Gets the one case that `explain` is asked about, with its whole tree. */
#ifndef EXPLAIN_SEARCH_H
#define EXPLAIN_SEARCH_H

#include "batch/pipeline.h"

typedef struct case_request {
    span id;         /* the first case with this id; or no text, and then */
    uint64_t number; /* from 1, counted through all the files of the input */
} case_request;

/* It starts zeroed. The caller frees `memory`, also after a failure. */
typedef struct found_case {
    section place; /* whose one result is `row` */
    result row;    /* with its tree, if it is solved */
    arena memory;
} found_case;

/* Reads only as far as the case. A file that is unreadable before it ends the search, since the
 * case may have been in it, and that file's row is then what is found. */
bool find_case(const settings *options, const listing *inputs, case_request wanted,
               found_case *found, failure *why);

/* Reads an array and an x just as the fields of a record are read. */
bool read_typed_case(const parse_rules *rules, span array, span x, found_case *found, failure *why);

#endif
