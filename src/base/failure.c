#include "base/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(failure *why, failure_kind kind, const char *format, ...)
{
    if (why->kind != FAILURE_NONE)
        return false;
    why->kind = kind;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(why->message, sizeof why->message, format, values);
    va_end(values);
    return false;
}

bool fail_memory(failure *why)
{
    return fail(why, FAILURE_MEMORY, "out of memory");
}

bool fail_errno(failure *why, const char *format, ...)
{
    int error = errno;
    char action[sizeof why->message - 128]; /* leaves room for the cause */
    va_list values;
    va_start(values, format);
    (void)vsnprintf(action, sizeof action, format, values);
    va_end(values);

    failure_kind kind = error == ENOMEM  ? FAILURE_MEMORY
                        : error == EPIPE ? FAILURE_CLOSED_PIPE
                                         : FAILURE_SYSTEM;
    return fail(why, kind, "%s: %s", action, strerror(error));
}
