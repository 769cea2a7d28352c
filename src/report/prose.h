/* Small helps for text that people read. */
#ifndef REPORT_PROSE_H
#define REPORT_PROSE_H

#include <stdint.h>

#include "base/buffer.h"

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* In percent; 0 of nothing is 0. */
static inline double percentage(uint64_t part, uint64_t whole)
{
    return whole > 0 ? 100 * (double)part / (double)whole : 0;
}

/* Appends the words of UTF-8 `text` in lines of at most `columns`, each with its line end. A word
 * longer than that is broken. */
void prose_append_wrapped(buffer *to, span text, size_t columns);

#endif
