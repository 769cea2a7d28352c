/* Runs the program that $TREECOLOR names. Use it inside a scratch folder. */
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include "base/buffer.h"

typedef struct program_run {
    int exit_code; /* 128 and the signal, if one killed it */
    buffer out;    /* both have a NUL after them */
    buffer err;
} program_run;

/* `words` follow the program's name, and end with NULL. */
program_run program_start(span input, const char *const *words);

/* The same for a program on the PATH. */
program_run program_start_tool(const char *tool, span input, const char *const *words);

enum { PROGRAM_IS_MISSING = 127 }; /* as an exit code */

void program_run_free(program_run *self);

/* As in RUN_TREECOLOR("[1,2,3] 3 1", "solve", "-q"). */
#define RUN_TREECOLOR(input, ...) program_start(span_of(input), (const char *[]){__VA_ARGS__, NULL})

#endif
