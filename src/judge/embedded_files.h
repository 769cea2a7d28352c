/* The files that packages and drivers are made of, embedded by judge.mk. */
#ifndef JUDGE_EMBEDDED_FILES_H
#define JUDGE_EMBEDDED_FILES_H

#include <stddef.h>

typedef struct embedded_file {
    const char *group; /* the name of its folder, below data/ */
    const char *name;
    const char *text;
    size_t length; /* for a picture, which holds NULs */
} embedded_file;

/* The first file of `group` after `previous`, which is NULL at the start; or NULL. */
const embedded_file *embedded_next(const char *group, const embedded_file *previous);

/* The text of a file that is known to be there. */
const char *embedded_text(const char *group, const char *name);

#endif
