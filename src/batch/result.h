/* What is known about one record once it is solved, or has failed. */
#ifndef BATCH_RESULT_H
#define BATCH_RESULT_H

#include "base/span.h"
#include "game/tree.h"
#include "parse/answer.h"
#include "parse/rules.h"

/* A tree that outlasts its record. */
typedef struct kept_tree {
    tree board;
    uint32_t x; /* the node, not its label */
} kept_tree;

typedef struct result {
    outcome game;                  /* if solved */
    span id;                       /* valid UTF-8, like `cause` */
    span cause;                    /* the message without its line; empty if the status is OK */
    uint64_t line;                 /* counted from the section's `first_line` */
    const tree_measures *measures; /* if solved, and a further column is wanted */
    union {
        const void *note;      /* the consumer's own */
        const kept_tree *tree; /* or this, if it wanted one */
    };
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
} section;

#endif
