/* What a solution's source defines, told from its words, without its comments and strings. */
#ifndef JUDGE_RUN_SOURCE_CODE_H
#define JUDGE_RUN_SOURCE_CODE_H

#include "base/span.h"

typedef enum language {
    LANGUAGE_C,
    LANGUAGE_CPP,
    LANGUAGE_PYTHON,
    LANGUAGE_JAVA,
    LANGUAGE_JAVASCRIPT,
    LANGUAGE_NONE
} language;

typedef struct source_outline {
    bool has_function;  /* btreeGameWinningMove */
    span entry_point;   /* the word that shows it, or no text */
    bool has_tree_node; /* a type of that name */
    bool has_solution_class;
    span public_class; /* these three are for Java, and may be no text */
    span main_class;
    span package; /* the whole statement */
} source_outline;

source_outline outline_of(language written_in, span source);

#endif
