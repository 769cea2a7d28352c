/* What keeps a solution, and its compiler, from the rest of the machine. It needs no root.
 *
 * Landlock decides which files can be opened, and shields other processes. It does not know of a
 * file's mode, owner or times, nor of every kind of socket, so a seccomp filter refuses those calls
 * outright. Root also loses its capabilities. */
#ifndef JUDGE_RUN_CONFINEMENT_H
#define JUDGE_RUN_CONFINEMENT_H

#include "base/buffer.h"
#include "base/failure.h"

/* A zeroed one confines nothing. The lists hold real paths, each with a NUL after it. */
typedef struct confinement {
    const char *wrapper; /* the user's command, in place of ours; or NULL */
    bool is_on;
    buffer hidden;
    buffer readable;
    buffer listable;    /* folders that would be readable, but for a hidden one below them */
    buffer search_path; /* a solution's PATH */
} confinement;

/* Fails if this kernel cannot confine. */
bool confinement_check(failure *why);

/* These three note a lack of memory in the lists. Hide before you allow: a folder that is allowed
 * then loses the hidden ones below it. */
void confinement_hide(confinement *self, const char *folder);
void confinement_allow_system(confinement *self);

/* Allows a program or a library, with the bin/, lib/ and so on that it was installed among. */
void confinement_allow_toolchain(confinement *self, const char *path);

/* Puts the folder of a program on a solution's PATH, ahead of the user's. */
void confinement_prefer(confinement *self, const char *program);

/* After all that is allowed. */
bool confinement_finish(confinement *self, failure *why);

/* For a child that is about to execute `program` in `folder`, and to read `input`. Returns false
 * with `errno` set. */
bool confinement_enter(const confinement *self, const char *folder, const char *program,
                       const char *input);

/* For the end of a message about a program that cannot start. */
static inline const char *confinement_advice(const confinement *self)
{
    return self->is_on ? "; if confinement is the cause, see --wrapper and --unconfined" : "";
}

void confinement_free(confinement *self);

#endif
