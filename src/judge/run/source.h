/* What a source text defines and needs, told from its tokens, without comments and strings; and the
 * edits that make it a solution. An edit keeps the lines where they are, for the sake of messages.
 * Whatever returns false here has run out of memory. */
#ifndef JUDGE_RUN_SOURCE_H
#define JUDGE_RUN_SOURCE_H

#include <stdint.h>

#include "base/buffer.h"
#include "judge/run/language.h"

/* By a file's ending, without its dot, or by the name on a Markdown fence. */
language language_named(span name);

enum { LONGEST_NAME = 256 };

/* A zeroed one has found nothing. Names that were not found are empty. */
typedef struct source_outline {
    char function[LONGEST_NAME]; /* btreeGameWinningMove, as it is spelled there */
    char scope[LONGEST_NAME];    /* of its definition, as C++ writes it: `outer::Solution::` */
    bool defines_function;
    bool has_body; /* some definition is more than `...` or `{}` */
    bool is_member;
    const char *tree_node; /* its own type of that name, as C writes it; or NULL */
    bool has_own_bool;     /* by a typedef */
    bool has_main;
    char main_class[LONGEST_NAME];
    uint64_t input_line; /* where it first seems to read standard input, or 0 */
    bool reopens_input;  /* by name, which a run cannot show */
    bool prints;         /* this and the next are for scripts */
    bool is_module;      /* it has ECMAScript's `import` or `export` */
} source_outline;

/* Adds to what `found` has from other files. */
bool source_outline_add(language written_in, span text, source_outline *found);

/* Whether it defines the function, or is a whole program. */
bool outline_is_solution(language written_in, const source_outline *self);

/* Appends the paths, each with a NUL after it, at which a file that it needs could lie. */
bool source_list_needs(language written_in, span text, buffer *paths);

/* Blanks what ties a file to its project: Java's packages, and with `drops_includes` the headers
 * outside its folder. */
bool source_detach(language written_in, bool drops_includes, buffer *text);

/* Blanks `main`, the functions that test `function`, and Java's annotations. */
bool source_drop_demonstration(language written_in, const char *function, buffer *text);

#endif
