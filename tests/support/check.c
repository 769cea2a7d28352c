#include "check.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SHOWN = 300 };

void check_failed(const char *file, int line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)vfprintf(stderr, format, values);
    va_end(values);
    (void)fputc('\n', stderr);
    _fail(file, line);
    abort();
}

static int shown_length(span text, size_t start)
{
    size_t end = start;
    while (end < text.length && end - start < LONGEST_SHOWN && text.at[end] != '\n')
        end++;
    return (int)(end - start);
}

void check_same_text(span got, span wanted, const char *about, const char *file, int line)
{
    size_t same = 0;
    while (same < got.length && same < wanted.length && got.at[same] == wanted.at[same])
        same++;
    if (same == got.length && same == wanted.length)
        return;
    size_t start = same;
    while (start > 0 && same - start < LONGEST_SHOWN / 2 && got.at[start - 1] != '\n')
        start--;
    check_failed(file, line, "%s: byte %zu differs\n   got: %.*s\nwanted: %.*s", about, same,
                 shown_length(got, start), got.at + start, shown_length(wanted, start),
                 wanted.at + start);
}

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    REQUIRE(memory);
    return memory;
}

char *exact_copy(span text)
{
    char *copy = must_allocate(text.length, 1);
    return text.length > 0 ? memcpy(copy, text.at, text.length) : copy;
}
