#include "report/csv_cell.h"

#include "base/number.h"
#include "base/utf8.h"
#include "parse/array.h"

static bool looks_like_formula(span text)
{
    if (text.length == 0)
        return false;
    char first = text.at[0];
    return (first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' ||
            first == '\r') &&
           number_parse(text, &(int64_t){0}) == NUMBER_NONE;
}

/* Not 0 if the word has this byte. */
static inline uint64_t has_byte(uint64_t word, char c)
{
    return bytes_below(word ^ EACH_BYTE(c), 1);
}

static bool has_special(span text)
{
    size_t at = 0;
    for (; at + 8 <= text.length; at += 8) {
        uint64_t word = load_le64(text.at + at);
        if (has_byte(word, '"') | has_byte(word, ',') | has_byte(word, '\n') | has_byte(word, '\r'))
            return true;
    }
    for (; at < text.length; at++)
        if (is_one_of(text.at[at], "\",\n\r"))
            return true;
    return false;
}

static size_t count_quotes(span text)
{
    size_t count = 0;
    for (const char *at = text.at; (at = memchr(at, '"', (size_t)(span_end(text) - at))); at++)
        count++;
    return count;
}

static bool is_misread_bare(span text)
{
    return closer_of(*text.at) || span_trim(text).length < text.length;
}

void csv_protect_cell(csv_escaping escaping, size_t start, buffer *to)
{
    if (to->length == start)
        return;
    if (escaping.is_for_terminal)
        to->length = start + utf8_make_printable(to->bytes + start, to->length - start);
    span text = {to->bytes + start, to->length - start};
    bool needs_quotes = has_special(text) || (escaping.is_for_reading && is_misread_bare(text));
    size_t quotes = needs_quotes ? count_quotes(text) : 0;
    bool needs_guard = !escaping.is_verbatim && looks_like_formula(text);
    if (!(needs_quotes || needs_guard) ||
        !buffer_push(to, (needs_quotes ? 2 + quotes : 0) + needs_guard))
        return;

    char *cell = to->bytes + start;
    char *out = to->bytes + to->length;
    if (needs_quotes)
        *--out = '"';
    for (size_t left = text.length; left > 0;) {
        const char *quote = quotes > 0 ? memrchr(cell, '"', left) : NULL;
        size_t from = quote ? (size_t)(quote - cell) : 0;
        out = memmove(out - (left - from), cell + from, left - from);
        if (quote)
            *--out = '"';
        quotes -= quote != NULL;
        left = from;
    }
    if (needs_guard)
        *--out = '\'';
    if (needs_quotes)
        *--out = '"';
}

void csv_append_text(csv_escaping escaping, span text, arena *scratch, buffer *to)
{
    size_t start = to->length;
    field_value_append_text((field_value){text, false}, scratch, to);
    csv_protect_cell(escaping, start, to);
}

/* Most values are a count or a simple name, which is its own cell whatever the escaping. */
static bool append_if_simple(field_value value, buffer *to)
{
    span text = value.text;
    bool is_json = value.is_json;
    bool is_string = is_json && text.length >= 2 && *text.at == '"';
    if (is_string)
        text = (span){text.at + 1, text.length - 2};
    bool is_count = is_json && !is_string;
    if (is_count && text.length > 1 && *text.at == '0') /* which JSON writes without the zero */
        return false;
    char *cell = buffer_reserve(to, 1 + text.length);
    if (!cell)
        return false;
    *cell++ = ',';
    for (size_t i = 0; i < text.length; i++) {
        char c = cell[i] = text.at[i];
        if (!is_digit(c) &&
            (is_count || !(is_letter(c) || c == '_' || c == '.' || (c == '-' && i > 0))))
            return false;
    }
    to->length += 1 + text.length;
    return true;
}

void csv_append_field(csv_escaping escaping, field_value value, arena *scratch, buffer *to)
{
    if (append_if_simple(value, to))
        return;
    buffer_append(to, ",", 1);
    size_t start = to->length;
    field_value_append_text(value, scratch, to);
    csv_protect_cell(escaping, start, to);
}

void csv_append_names(csv_escaping escaping, const span *names, size_t count, buffer *to)
{
    for (size_t i = 0; i < count; i++) {
        buffer_append(to, ",", 1);
        size_t start = to->length;
        buffer_append(to, names[i].at, names[i].length);
        csv_protect_cell(escaping, start, to);
    }
}
