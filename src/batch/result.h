/* What is known about one record once it is solved, or has failed. */
#ifndef BATCH_RESULT_H
#define BATCH_RESULT_H

#include "base/span.h"
#include "game/tree.h"
#include "parse/record.h"
#include "parse/rules.h"

/* A tree that outlasts its record. */
typedef struct kept_tree {
    tree board;
    uint32_t x; /* the node, not its label */
} kept_tree;

/* What a record was, besides what its row says. */
typedef struct result_origin {
    record_origin record;
    span answer;       /* as it was written, if it is neither true nor false */
    field_value *kept; /* one for each kept name, if the rules have any */
} result_origin;

typedef struct result {
    outcome game;                  /* if solved */
    span id;                       /* valid UTF-8, like `cause` */
    span cause;                    /* the message without its line; empty if the status is OK */
    uint64_t line;                 /* counted from the section's `first_line` */
    const tree_measures *measures; /* if solved, and a further column is wanted */
    const uint64_t *shape_hash;    /* likewise */
    result_origin *origin;         /* if the rules keep origins, or there is an answer file */
    const kept_tree *tree;         /* if someone wanted it */
    void *note;                    /* the consumer's own */
    treecolor_status status;
    answer expected;
} result;

static inline bool is_solved(treecolor_status status)
{
    return status <= TREECOLOR_STATUS_WRONG_ANSWER;
}

/* Consecutive results from one file. An UNREADABLE one is its file's last, and is no case. */
typedef struct section {
    span file;           /* as the `file` column has it: valid UTF-8, with a NUL after it */
    size_t listed;       /* the index in the listing of the file, or of the archive around it */
    input_format format; /* as detected; AUTO if the file had no text */
    uint64_t first_case; /* from 1; 0 for a tree in memory, which has no line either */
    uint64_t first_line;
    const result *results;
    size_t count;
    bool starts_file;
    bool ends_file;
    bool is_cut_short; /* with `ends_file`: some of the file was not read */
} section;

/* A section for `copy` alone, which stands for the result at `index`. */
static inline section section_of_one(const section *place, size_t index, const result *copy)
{
    section alone = *place;
    alone.first_case += index;
    alone.results = copy;
    alone.count = 1;
    return alone;
}

#endif
