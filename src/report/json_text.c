#include "report/json_text.h"

#include "base/number.h"
#include "base/utf8.h"
#include "parse/json/elements.h"
#include "parse/json/walker.h"
#include "parse/values.h"

/* The controls from U+007F to U+009F are escaped too, since they can drive a terminal. */
static bool needs_escape(span text, size_t at)
{
    unsigned char c = (unsigned char)text.at[at];
    return c < ' ' || c == '"' || c == '\\' || c == 0x7F ||
           (c == 0xC2 && at + 1 < text.length && (unsigned char)text.at[at + 1] < 0xA0);
}

void json_append_string(buffer *to, span text)
{
    buffer_append(to, "\"", 1);
    size_t done = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (!needs_escape(text, at))
            continue;
        buffer_append(to, text.at + done, at - done);
        at += text.at[at] == '\xC2';
        char c = text.at[at];
        if (c == '"' || c == '\\' || c == '\n')
            buffer_append(to, (char[]){'\\', (char)(c == '\n' ? 'n' : c)}, 2);
        else
            buffer_printf(to, "\\u%04x", (unsigned char)c);
        done = at + 1;
    }
    if (done < text.length)
        buffer_append(to, text.at + done, text.length - done);
    buffer_append(to, "\"", 1);
}

static void append_as_string(buffer *to, span written, arena *scratch)
{
    json_append_string(to, utf8_repair(element_text(written, scratch), scratch));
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

static bool is_json_number(span word)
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
    if (is_json_number(word))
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

/* A list or an object that is being written. */
typedef struct level {
    span rest;
    bool is_object;
    bool has_elements;
} level;

/* Returns false for what is no list or object after all, such as a set. Each level scans the text
 * of those inside it again, which the bound on the depth keeps linear. */
static bool append_collection(buffer *to, span written, arena *scratch)
{
    level levels[JSON_MAX_DEPTH];
    size_t depth = 0;
    for (element next = {.text = written};;) {
        if (!is_json_collection(next.text)) {
            append_scalar(to, next.text, scratch);
        } else if (depth == JSON_MAX_DEPTH || span_end(next.text)[-1] != closer_of(*next.text.at)) {
            return false;
        } else {
            levels[depth++] = (level){inside_of(next.text), *next.text.at == '{', false};
            buffer_append(to, *next.text.at == '{' ? "{" : "[", 1);
        }
        for (; depth > 0 && !take_element(&levels[depth - 1].rest, &next); depth--)
            buffer_append(to, levels[depth - 1].is_object ? "}" : "]", 1);
        if (depth == 0)
            return true;
        level *open = &levels[depth - 1];
        if (open->is_object != (next.name.at != NULL))
            return false;
        buffer_append(to, ",", open->has_elements);
        open->has_elements = true;
        if (open->is_object) {
            append_as_string(to, next.name, scratch);
            buffer_append(to, ":", 1);
        }
    }
}

void json_append_value(buffer *to, span written, arena *scratch)
{
    size_t start = to->length;
    if (!is_json_string(written) && append_collection(to, written, scratch))
        return;
    to->length = start;
    append_as_string(to, written, scratch);
}
