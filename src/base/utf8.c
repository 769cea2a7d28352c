#include "base/utf8.h"

enum { EXCERPT_CHARACTERS = 24 };

char *utf8_write(char *to, uint32_t character)
{
    static const uint8_t lead_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    if (character > 0x10FFFF || is_high_surrogate(character) || is_low_surrogate(character))
        character = REPLACEMENT_CHARACTER;
    int tail = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *to++ = (char)(lead_marks[tail] | character >> (6 * tail));
    while (tail-- > 0)
        *to++ = (char)(0x80 | ((character >> (6 * tail)) & 0x3F));
    return to;
}

/* The length of the valid character at `at`, or 0. */
static size_t character_length(const char *at, const char *end)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*at;
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || (size_t)(end - at) < length)
        return 0;
    uint32_t character = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        character = character << 6 | ((uint8_t)at[i] & 0x3FU);
    }
    bool valid = character >= smallest[length] && character <= 0x10FFFF &&
                 !is_high_surrogate(character) && !is_low_surrogate(character);
    return valid ? length : 0;
}

static uint32_t from_windows_1252(uint8_t byte)
{
    /* It differs from Latin-1 only here. */
    static const uint16_t from_0x80[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

/* Copies the character at *at, steps past it, and returns where the copy ends. */
static char *copy_character(char *to, const char **at, const char *end)
{
    size_t length = character_length(*at, end);
    if (length == 0)
        return utf8_write(to, from_windows_1252((uint8_t) * (*at)++));
    memcpy(to, *at, length);
    *at += length;
    return to + length;
}

span utf8_repair(span text, arena *memory)
{
    if (text.length == 0)
        return text;
    const char *at = text.at;
    const char *end = span_end(text);
    for (size_t length; at < end && (length = character_length(at, end)) > 0;)
        at += length;
    if (at == end)
        return text;

    char *copy = arena_take(memory, text.length, 3); /* a byte becomes at most three */
    if (!copy)
        return (span){0};
    char *to = copy;
    for (at = text.at; at < end;)
        to = copy_character(to, &at, end);
    return span_between(copy, to);
}

excerpt excerpt_of(span text)
{
    excerpt shown = {{0}};
    _Static_assert(sizeof shown.text >= (size_t)EXCERPT_CHARACTERS * UTF8_LONGEST + sizeof "...",
                   "an excerpt must fit");
    if (text.length == 0)
        return shown;
    const char *at = text.at;
    const char *end = span_end(text);
    char *to = shown.text;
    for (int count = 0; at < end && count < EXCERPT_CHARACTERS; count++) {
        if ((uint8_t)*at < ' ' || *at == 0x7F)
            *to++ = is_space(*at++) ? ' ' : '?';
        else
            to = copy_character(to, &at, end);
    }
    if (at < end)
        memcpy(to, "...", sizeof "...");
    return shown;
}

size_t utf8_make_printable(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)text[i];
        /* U+0080 to U+009F are controls too. */
        bool is_wide_control = byte == 0xC2 && i + 1 < length && (uint8_t)text[i + 1] < 0xA0;
        size_t tail = utf8_is_noncharacter((span){text + i, length - i}) ? 2 : is_wide_control;
        text[kept++] = (char)(byte < ' ' || byte == 0x7F || tail > 0 ? '?' : byte);
        i += tail;
    }
    return kept;
}

void utf8_append_printable(buffer *to, span text)
{
    size_t start = to->length;
    if (text.length > 0 && buffer_append(to, text.at, text.length))
        to->length = start + utf8_make_printable(to->bytes + start, text.length);
}

bool utf8_is_valid(span text)
{
    arena scratch = {0};
    bool is_valid = utf8_repair(text, &scratch).at == text.at;
    arena_free(&scratch);
    return is_valid;
}
