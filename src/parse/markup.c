#include "parse/markup.h"

#include "base/compiler.h"
#include "parse/lines.h"

#define WIDE_COLON "\xEF\xBC\x9A"
#define WIDE_EQUALS "\xEF\xBC\x9D"

enum { LONGEST_TAG = 200 };

static size_t tag_length(const char *at, const char *end)
{
    if (end - at < 3 || !(is_letter(at[1]) || at[1] == '/'))
        return 0;
    for (const char *c = at + 2; c < end && c - at < LONGEST_TAG; c++) {
        if (*c == '>')
            return (size_t)(c + 1 - at);
        if (is_line_end(*c) || *c == '[' || *c == '<')
            break;
    }
    return 0;
}

static size_t wide_markup_length(const char *at, const char *end)
{
    static const char *const marks[] = {
        "&nbsp;",       "&quot;",       "&#160;",       "&#39;",
        "&gt;",         "\xEF\xBC\x8C",                                 /* a wide comma */
        "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9C", "\xE2\x80\x9D", /* curly quotes */
        "\xE2\x80\xA2",                                                 /* a bullet */
        "\xE2\x86\x92",                                                 /* an arrow */
        "\xE3\x80\x82", /* an ideographic full stop */
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_starts_with(span_between(at, end), marks[i]))
            return strlen(marks[i]);
    return blank_length(at, end);
}

size_t markup_length(const char *at, const char *end)
{
    switch (*at) {
    case ' ':
    case '\t':
    case '\v':
    case '\f':
    case '*':
    case '`':
    case '_':
    case '$':
    case '"':
    case '\'':
        return 1;
    case '\\': /* a literal \n, or Markdown's escape of what follows */
        return end - at > 1 && (at[1] == 'n' || at[1] == 'r' || at[1] == 't') ? 2 : 1;
    case '<':
        return tag_length(at, end);
    default:
        return *at == '&' || (unsigned char)*at >= 0x80 ? wide_markup_length(at, end) : 0;
    }
}

const char *skip_markup(const char *at, const char *end)
{
    for (size_t length; at < end && (length = markup_length(at, end)) > 0;)
        at += length;
    return at;
}

static bool is_wide_sign(span text)
{
    return span_starts_with(text, WIDE_COLON) || span_starts_with(text, WIDE_EQUALS);
}

/* Signs and points join, so that 1.5, 2024-01-05 and 12:30 are never taken for integers. */
static bool goes_on_word(const char *start, const char *at, const char *end)
{
    if (is_digit(*at) || is_letter(*at))
        return true;
    if ((unsigned char)*at >= 0x80)
        return !is_wide_sign(span_between(at, end)) && markup_length(at, end) == 0;
    bool before_digit = end - at > 1 && is_digit(at[1]);
    if (at == start)
        return before_digit && (*at == '-' || *at == '+' || *at == '.');
    if (*at == '.' || *at == '-' || *at == '+' || *at == '_')
        return before_digit || (end - at > 1 && is_letter(at[1]));
    return is_digit(at[-1]) &&
           (*at == '%' || (before_digit && (*at == ':' || *at == '/' || *at == '^')));
}

span word_at(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && goes_on_word(start, at, end))
        at++;
    return span_between(start, at);
}

const char *skip_sign(const char *at, const char *end)
{
    span rest = span_between(at, end);
    if (span_starts_with(rest, ":="))
        return at + 2;
    if (span_starts_with(rest, ":") ||
        (span_starts_with(rest, "=") && !span_starts_with(rest, "==") &&
         !span_starts_with(rest, "=>")))
        return at + 1;
    return is_wide_sign(rest) ? at + strlen(WIDE_COLON) : at;
}

bool is_equals_sign(span sign)
{
    return span_contains(sign, "=") || span_contains(sign, WIDE_EQUALS);
}
