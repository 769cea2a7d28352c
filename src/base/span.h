/* A piece of text that someone else owns. Nothing here depends on the locale. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct span {
    const char *at; /* NULL for no text at all, as opposed to empty text */
    size_t length;
} span;

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline span span_between(const char *start, const char *end)
{
    return (span){start, (size_t)(end - start)};
}

static inline const char *span_end(span text)
{
    return text.at + text.length;
}

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool is_space(char c)
{
    return c == ' ' || (unsigned char)(c - '\t') <= '\r' - '\t';
}

static inline bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static inline char to_lower(char c)
{
    return (char)(is_letter(c) ? c | 0x20 : c);
}

static inline bool span_starts_with(span text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.at, prefix, length) == 0;
}

static inline bool span_equals(span a, span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

static inline bool is_one_of(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set != '\0';
}

/* Whether `text` is `word`, in any case. */
static inline bool span_is(span text, const char *word)
{
    if (text.length != strlen(word))
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (to_lower(text.at[i]) != to_lower(word[i]))
            return false;
    return true;
}

/* The index of `text` among `words`, in any case, or -1. */
int span_find(span text, const char *const *words, size_t count);

/* The length of the blank that starts at `at`, or 0. Besides ASCII white space this knows what
 * pasting brings along: no-break and zero-width spaces, and byte order marks. */
size_t blank_length(const char *at, const char *end);

const char *skip_blanks(const char *at, const char *end);
span span_trim(span text);

/* Takes the next item of a list with commas between, trimmed. Even empty text has one item; after
 * the last, `rest` is no text and this returns false. */
bool take_listed(span *rest, span *item);

/* Whether `part` occurs in `text`, in any case. */
bool span_contains(span text, const char *part);

#endif
