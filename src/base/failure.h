/* Why a whole run, or the reading of one file, cannot go on. A zeroed failure is none. */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <stdbool.h>

#include "base/compiler.h"

typedef enum failure_kind {
    FAILURE_NONE,
    FAILURE_USAGE,
    FAILURE_MEMORY,
    FAILURE_SYSTEM,
    FAILURE_DAMAGE, /* the input is not what its format says it must be */
    FAILURE_CLOSED_PIPE,
    FAILURE_STOPPED /* the consumer has seen enough */
} failure_kind;

typedef struct failure {
    failure_kind kind;
    char message[1024];
} failure;

#define NO_FAILURE       \
    {                    \
        FAILURE_NONE, "" \
    } /* as {0}, but C++ takes it too */

/* Each of these keeps an earlier failure, and returns false: `return fail(...)`. */
bool fail(failure *why, failure_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
bool fail_memory(failure *why);

/* Adds the text of `errno` to the message, and takes the kind from it. */
bool fail_errno(failure *why, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
