/* What the program says to the person who runs it. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "base/buffer.h"
#include "base/failure.h"

/* One line on standard error, after the program's name or without it. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
void say_plainly(const char *format, ...) PRINTF_LIKE(1, 2);

/* Writes `text` to an output, or fails if memory ran out while it was built. */
bool save_and_free(const char *path, buffer *text, failure *why);

static inline bool print_and_free(buffer *text, failure *why)
{
    return save_and_free(NULL, text, why);
}

#endif
