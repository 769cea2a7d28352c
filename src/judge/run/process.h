/* Runs one command under limits. Only a supervisor may, and the limits count all that it has ever
 * started. */
#ifndef JUDGE_RUN_PROCESS_H
#define JUDGE_RUN_PROCESS_H

#include <limits.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/failure.h"
#include "judge/run/confinement.h"
#include "judge/run/verdict.h"

/* The words of a command, which never pass through a shell. A zeroed one is empty. */
typedef struct command_line {
    buffer words; /* of char *, which are the caller's or lie in `texts` */
    arena texts;
} command_line;

void command_line_add(command_line *self, const char *word);

void command_line_printf(command_line *self, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a list that ends in NULL. */
void command_line_add_all(command_line *self, const char *const *words);

/* Adds the words of `text`, which are split at spaces, except in quotes or after a backslash.
 * {folder} stands for `folder`. Returns false if a quote is never closed. */
bool command_line_split(command_line *self, const char *text, const char *folder);

/* As execv takes them, or NULL without memory. */
char *const *command_line_end(command_line *self);

void command_line_free(command_line *self);

/* Finds a program on PATH, unless its name has a slash, as a path that holds in any folder. */
bool find_program(const char *name, char path[PATH_MAX]);

enum { MOST_PROCESSES = 256 };

typedef struct run_limits {
    double seconds;  /* of processor time, in all its processes */
    uint64_t memory; /* resident, likewise */
    uint64_t output; /* on standard output, or in any one file */
    uint64_t stack;  /* 0 leaves it as it is */
} run_limits;

typedef struct process_spec {
    const confinement *within;
    const char *const *words;
    const char *folder;
    const char *input; /* a path */
    run_limits limits;
} process_spec;

/* A zeroed one is ready. The caller frees the buffers. */
typedef struct process_report {
    grade ending;     /* AC if it exited with 0, and else never WA or CE */
    bool cannot_load; /* for want of a library */
    buffer output;
    buffer errors; /* the end of them */
} process_report;

/* Fails only if the command cannot be started or watched. Nothing of it is left running. */
bool process_run(const process_spec *spec, process_report *report, failure *why);

void process_report_free(process_report *self);

/* Adds to the message the line of its standard error that best says what went wrong. */
void process_quote_error(process_report *self, bool prefers_first);

#endif
