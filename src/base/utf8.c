#include "base/utf8.h"

#include "base/bits.h"

enum { EXCERPT_CHARACTERS = 24, FIRST_UNDECODED = 0xDC00, ESCAPE_LENGTH = sizeof "\\xNN" - 1 };

static char *write_code_point(char *to, uint32_t code)
{
    static const uint8_t lead_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(lead_marks[tail] | code >> (6 * tail));
    while (tail-- > 0)
        *to++ = (char)(0x80 | ((code >> (6 * tail)) & 0x3F));
    return to;
}

static bool is_character(uint32_t code)
{
    return code <= 0x10FFFF && !is_high_surrogate(code) && !is_low_surrogate(code);
}

char *utf8_write(char *to, uint32_t character)
{
    return write_code_point(to, is_character(character) ? character : REPLACEMENT_CHARACTER);
}

char *utf8_write_undecoded(char *to, uint8_t byte)
{
    return write_code_point(to, FIRST_UNDECODED + byte);
}

/* The length of the sequence at `at`, or 0 if it is malformed. Its code may be no character. */
static inline size_t read_code_point(const char *at, const char *end, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*at;
    *code = lead;
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || (size_t)(end - at) < length)
        return 0;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | ((uint8_t)at[i] & 0x3FU);
    }
    return *code >= smallest[length] ? length : 0;
}

bool utf8_is_valid(span text)
{
    for (size_t i = 0, length; i < text.length; i += length) {
        length = sizeof(uint64_t);
        if (text.length - i >= length && !(load_le64(text.at + i) & EACH_BYTE(0x80)))
            continue;
        uint32_t code;
        length = read_code_point(text.at + i, span_end(text), &code);
        if (length == 0 || !is_character(code))
            return false;
    }
    return true;
}

/* Copies the character at *at or escapes the byte, steps past it, and returns where that ends. */
static char *copy_character(char *to, const char **at, const char *end)
{
    uint32_t code;
    size_t length = read_code_point(*at, end, &code);
    if (length > 0 && is_character(code)) {
        *at += length;
        return write_code_point(to, code);
    }
    bool is_undecoded = length > 0 && code - FIRST_UNDECODED <= UINT8_MAX;
    uint8_t byte = is_undecoded ? (uint8_t)code : (uint8_t)(*at)[0];
    *at += is_undecoded ? length : 1;
    static const char digits[] = "0123456789ABCDEF";
    memcpy(to, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 15]}, ESCAPE_LENGTH);
    return to + ESCAPE_LENGTH;
}

span utf8_repair(span text, arena *memory)
{
    if (utf8_is_valid(text))
        return text;
    char *copy = arena_take(memory, text.length, ESCAPE_LENGTH);
    if (!copy)
        return (span){0};
    char *to = copy;
    for (const char *at = text.at; at < span_end(text);)
        to = copy_character(to, &at, span_end(text));
    return span_between(copy, to);
}

char *write_excerpt(char *to, span text)
{
    _Static_assert(sizeof(excerpt) >= (size_t)EXCERPT_CHARACTERS * UTF8_LONGEST + sizeof "...",
                   "an excerpt must fit");
    if (text.length == 0)
        return to;
    const char *at = text.at;
    const char *end = span_end(text);
    for (int count = 0; at < end && count < EXCERPT_CHARACTERS; count++) {
        if ((uint8_t)*at < ' ' || *at == 0x7F)
            *to++ = is_space(*at++) ? ' ' : '?';
        else if ((uint8_t)*at < 0x80)
            *to++ = *at++;
        else
            to = copy_character(to, &at, end);
    }
    return at < end ? stpcpy(to, "...") : to;
}

excerpt excerpt_of(span text)
{
    excerpt shown = {{0}};
    (void)write_excerpt(shown.text, text);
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
