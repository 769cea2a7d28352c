/* Making valid UTF-8. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

enum { UTF8_LONGEST = 4, REPLACEMENT_CHARACTER = 0xFFFD };

static inline bool is_high_surrogate(uint32_t unit)
{
    return unit - 0xD800 < 0x400;
}

static inline bool is_low_surrogate(uint32_t unit)
{
    return unit - 0xDC00 < 0x400;
}

static inline uint32_t join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

/* Writes one character, or U+FFFD for what is none, and returns where it ends. */
char *utf8_write(char *to, uint32_t character);

/* Stands in for a byte that a decoder could not read, with the lone surrogate U+DC00 + `byte`, as
 * Python's surrogateescape does. That keeps the byte, and is neither valid nor ASCII. */
char *utf8_write_undecoded(char *to, uint8_t byte);

/* `text` itself if it is valid UTF-8; else a copy in which every other byte is spelled as \xNN.
 * Without memory, no text. */
span utf8_repair(span text, arena *memory);

bool utf8_is_valid(span text);

/* Whether `text` starts with U+FFFE or U+FFFF, which XML forbids. */
static inline bool utf8_is_noncharacter(span text)
{
    return span_starts_with(text, "\xEF\xBF\xBE") || span_starts_with(text, "\xEF\xBF\xBF");
}

/* Appends UTF-8 `text` with a question mark for each of those and each control character, so that
 * what came from an input can neither drive a terminal nor break a drawing. */
void utf8_append_printable(buffer *to, span text);

/* The same in place. Returns the new length. */
size_t utf8_make_printable(char *text, size_t length);

/* The start of `text`, short and on one line, to be quoted in a message. */
typedef struct excerpt {
    char text[100];
} excerpt;

excerpt excerpt_of(span text);

/* The same, where there is room for one. Returns its end, and may write no NUL there. */
char *write_excerpt(char *to, span text);

#endif
