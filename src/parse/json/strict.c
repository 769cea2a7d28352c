#include "parse/json/strict.h"

#include "base/number.h"
#include "base/utf8.h"
#include "parse/json/tokenizer.h"
#include "parse/values.h"

/* The controls from U+007F to U+009F count too. */
static inline bool needs_escape(const char *at, const char *end)
{
    unsigned char c = (unsigned char)*at;
    return c < ' ' || c == '"' || c == '\\' || c == 0x7F ||
           (c == 0xC2 && end - at > 1 && (unsigned char)at[1] < 0xA0);
}

/* The first character that needs an escape, or `end`. Prompts are long, so it goes by words. */
static inline const char *find_escapable(const char *at, const char *end)
{
    for (; at < end; at++) {
        for (; end - at > 8; at += 8) {
            uint64_t word = load_le64(at);
            uint64_t found = bytes_below(word, ' ') | bytes_below(word ^ EACH_BYTE('"'), 1) |
                             bytes_below(word ^ EACH_BYTE('\\'), 1) |
                             bytes_below(word ^ EACH_BYTE(0x7F), 1) |
                             bytes_below(word ^ EACH_BYTE(0xC2), 1);
            if (found) {
                at += lowest_bit(found) / 8;
                break;
            }
        }
        if (needs_escape(at, end))
            break;
    }
    return at;
}

void json_append_string(buffer *to, span text)
{
    buffer_append(to, "\"", 1);
    while (text.length > 0) {
        const char *at = find_escapable(text.at, span_end(text));
        buffer_append(to, text.at, (size_t)(at - text.at));
        if (at == span_end(text))
            break;
        at += *at == '\xC2';
        if (*at == '"' || *at == '\\' || *at == '\n')
            buffer_append(to, (char[]){'\\', (char)(*at == '\n' ? 'n' : *at)}, 2);
        else
            buffer_printf(to, "\\u%04x", (unsigned char)*at);
        text = span_between(at + 1, span_end(text));
    }
    buffer_append(to, "\"", 1);
}

static void append_as_string(buffer *to, span written, arena *scratch)
{
    json_append_string(to, utf8_repair(json_text(written, scratch), scratch));
}

static bool take_digits(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && is_digit(**at))
        ++*at;
    return *at > start;
}

static bool take_one_of(const char **at, const char *end, const char *set)
{
    bool is_there = *at < end && is_one_of(**at, set);
    *at += is_there;
    return is_there;
}

bool json_is_number(span word)
{
    const char *at = word.at;
    const char *end = span_end(word);
    (void)take_one_of(&at, end, "-");
    if ((!take_one_of(&at, end, "0") && !take_digits(&at, end)) ||
        (take_one_of(&at, end, ".") && !take_digits(&at, end)))
        return false;
    if (!take_one_of(&at, end, "eE"))
        return at == end;
    (void)take_one_of(&at, end, "+-");
    return take_digits(&at, end) && at == end;
}

static void append_scalar(buffer *to, span written, arena *scratch)
{
    span word = unwrapped(written);
    int64_t integer;
    char digits[NUMBER_ROOM];
    if (json_is_number(word))
        buffer_append(to, word.at, word.length);
    else if (number_parse(word, &integer) == NUMBER_INTEGER)
        buffer_append(to, digits, (size_t)(write_signed(digits, integer) - digits));
    else if (span_is(word, "true") || span_is(word, "np.True_"))
        buffer_append_text(to, "true");
    else if (span_is(word, "false") || span_is(word, "np.False_"))
        buffer_append_text(to, "false");
    else if (is_no_value(last_name_part(word)))
        buffer_append_text(to, "null");
    else
        append_as_string(to, written, scratch);
}

/* Writes a node, or the bracket that opens one that has nodes within it. */
static void append_node(buffer *to, const json_node *node, arena *scratch)
{
    if (node->kind == JSON_WORD) {
        append_scalar(to, node->text, scratch);
    } else if (node->kind < JSON_FLAT) {
        append_as_string(to, node->text, scratch);
    } else {
        buffer_append(to, node->kind == JSON_OBJECT ? "{" : "[", 1);
        json_cursor entries = json_cursor_of(node);
        const json_node *entry;
        for (size_t i = 0; node->kind == JSON_FLAT && (entry = json_take(&entries)); i++) {
            buffer_append(to, ",", i > 0);
            append_scalar(to, entry->text, scratch);
        }
    }
}

void json_append_compact(buffer *to, span written, arena *scratch)
{
    const json_node *root = json_parse(written, scratch);
    if (!root)
        append_as_string(to, written, scratch);
    for (const json_node *each = root; root && each < json_next(root); each++) {
        buffer_append(to, ",", each->parent > 1);
        if (each->name.at) {
            append_as_string(to, each->name, scratch);
            buffer_append(to, ":", 1);
        }
        append_node(to, each, scratch);
        for (const json_node *closed = each; json_next(closed) == each + 1;
             closed -= closed->parent) {
            buffer_append(to, closed->kind == JSON_OBJECT ? "}" : "]", closed->kind >= JSON_FLAT);
            if (closed == root)
                break;
        }
    }
}

/* These return where the string or word at `at` ends, or NULL unless it is strict. */

static const char *take_strict_string(const char *at, const char *end)
{
    for (at++; (at = find_escapable(at, end)) + 1 < end && *at == '\\';) {
        uint32_t character;
        if (is_one_of(at[1], "n\"\\/bfrt"))
            at += 2;
        else if (at[1] != 'u' || !json_read_character(&at, end, &character) ||
                 is_high_surrogate(character) || is_low_surrogate(character))
            return NULL;
    }
    return at < end && *at == '"' ? at + 1 : NULL;
}

static const char *take_strict_word(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && *at != ',' && *at != ']' && *at != '}' && *at != ' ')
        at++;
    span word = span_between(start, at);
    return json_is_number(word) || span_equals(word, span_of("true")) ||
                   span_equals(word, span_of("false")) || span_equals(word, span_of("null"))
               ? at
               : NULL;
}

/* The tokenizer has paired the brackets and the members, so each token need only be one that may
 * follow the last. */
bool json_is_strict(span written)
{
    enum { SEPARATOR, OPENER, STRING, OTHER_VALUE } last = SEPARATOR;
    const char *end = span_end(written);
    for (const char *at = written.at; at < end;) {
        char c = *at;
        bool is_in_place = c == ' ' || last < STRING;
        if (c == ',' || c == ':') {
            is_in_place = c == ',' ? last >= STRING : last == STRING;
            last = SEPARATOR;
        } else if (c == ']' || c == '}') {
            is_in_place = last != SEPARATOR;
            last = OTHER_VALUE;
        } else if (c == '[' || c == '{') {
            last = OPENER;
        } else if (c != ' ') {
            at = c == '"' ? take_strict_string(at, end) : take_strict_word(at, end);
            if (!at || !is_in_place)
                return false;
            last = c == '"' ? STRING : OTHER_VALUE;
            continue;
        }
        if (!is_in_place)
            return false;
        at++;
    }
    return last >= STRING;
}
