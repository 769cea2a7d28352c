/* The words of a command. They never pass through a shell. */
#ifndef JUDGE_RUN_COMMAND_LINE_H
#define JUDGE_RUN_COMMAND_LINE_H

#include <limits.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/failure.h"

/* A zeroed one is empty. */
typedef struct command_line {
    buffer words; /* of char *, which are the caller's or lie in `texts` */
    arena texts;
} command_line;

void command_line_add(command_line *self, const char *word);

/* Adds a list that ends in NULL. */
void command_line_add_all(command_line *self, const char *const *words);

/* Adds the words of `text`, which are split at spaces, except in quotes or after a backslash.
 * {folder} stands for `folder`. Returns false if a quote is never closed. */
bool command_line_split(command_line *self, const char *text, const char *folder);

/* As execv takes them, or NULL without memory. */
char *const *command_line_end(command_line *self);

void command_line_free(command_line *self);

/* Finds a program on PATH, unless its name has a slash, and gives a path that holds in any folder.
 */
bool find_program(const char *name, char path[PATH_MAX]);

#endif
