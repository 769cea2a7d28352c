/* A solution: its files, how it is built, and how it is run. */
#ifndef JUDGE_RUN_SOLUTION_H
#define JUDGE_RUN_SOLUTION_H

#include "judge/run/source.h"
#include "judge/run/toolchain.h"

typedef enum solution_form { FORM_AUTO, FORM_LEETCODE, FORM_PROGRAM } solution_form;

/* A header or a module from beside a solution. */
typedef struct helper_file {
    const char *name; /* its path from the solution's folder */
    buffer text;
} helper_file;

/* A zeroed one may be freed. */
typedef struct solution {
    const char *path;      /* as it was given */
    const char *real_path; /* NULL if there is no such file */
    failure fault;         /* why it cannot be graded */
    language written_in;
    buffer source;          /* of an executable, only the start */
    source_outline outline; /* with those of its helpers, once it has them */
    buffer helpers;
    bool needs_barred_file;
    bool has_driver;   /* it is in LeetCode's form */
    bool may_not_read; /* it defines the function, and only a run shows whether it reads input */

    command_line build; /* empty for an executable; both run where its files are */
    command_line run;
    const char *file;   /* the name that its source gets there */
    const char *folder; /* of those files */
    arena memory;
} solution;

language language_of_file(const char *path);

/* These two set `fault` if they fail. `barred` are the real paths of files and folders that give
 * no helper to a solution outside them, with NULL after the last. */
void solution_open(solution *self, const char *path);
void solution_gather(solution *self, const char *const *barred, solution_form form);

/* A program that does nothing, in the language of `like`. */
void solution_open_empty(solution *self, const solution *like);

static inline size_t helper_count(const solution *self)
{
    return self->helpers.length / sizeof(helper_file);
}

static inline helper_file *helper_at(const solution *self, size_t index)
{
    return (helper_file *)self->helpers.bytes + index;
}

/* The length of the real path of its folder, with the last slash. */
static inline int solution_home_length(const solution *self)
{
    return (int)(strrchr(self->real_path, '/') + 1 - self->real_path);
}

void solution_free(solution *self);

#endif
