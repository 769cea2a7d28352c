#include "parse/json/elements.h"

#include "parse/json/string.h"
#include "parse/lines.h"

/* In an array, a # that stands alone is a missing child. */
static bool starts_comment(const char *at, const char *end)
{
    if (*at != '#')
        return *at == '/';
    const char *next = skip_blanks(at + 1, end);
    return next < end && !is_one_of(*next, ",])");
}

/* Steps over spaces and comments. */
static const char *skip_filler(const char *at, const char *end)
{
    while ((at = skip_blanks(at, end)) < end && starts_comment(at, end))
        while (at < end && !is_line_end(*at))
            at++;
    return at;
}

static const char *skip_string(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at + (at < end);
}

/* Takes all up to the next comma or colon that is outside strings and brackets. */
static span take_value(span *rest)
{
    const char *end = span_end(*rest);
    const char *start = skip_filler(rest->at, end);
    const char *value_end = start;
    const char *at = start;
    for (size_t depth = 0; at < end && (depth > 0 || (*at != ',' && *at != ':'));) {
        if (is_space(*at) || starts_comment(at, end)) {
            at = skip_filler(at, end);
            continue;
        }
        if (!is_digit(*at) && *at != ',')
            depth = closer_of(*at) ? depth + 1 : depth - (depth > 0 && is_one_of(*at, ")]}"));
        value_end = at = is_quote(*at) ? skip_string(at, end) : at + 1;
    }
    *rest = span_between(at, end);
    return span_trim(span_between(start, value_end));
}

bool take_element(span *rest, element *next)
{
    *next = (element){.text = take_value(rest)};
    if (span_starts_with(*rest, ":")) {
        *rest = span_between(rest->at + 1, span_end(*rest));
        *next = (element){next->text, take_value(rest)};
    }
    bool is_there = next->text.length > 0 || rest->length > 0;
    *rest = span_between(rest->at + (rest->length > 0), span_end(*rest));
    return is_there;
}

span element_text(span written, arena *memory)
{
    if (!is_json_string(written))
        return written;
    span inside = inside_of(written);
    return memchr(inside.at, '\\', inside.length) ? json_unescaped(inside, memory) : inside;
}

/* Returns the object under `input`, if there is one. */
static span offer_members(const parse_rules *rules, span object, kept_value *values, arena *memory)
{
    span input = {0};
    span rest = inside_of(object);
    for (element each; take_element(&rest, &each) && each.name.at && !memory->failed;) {
        span name = span_trim(element_text(each.name, memory));
        kept_offer(values, kept_named(rules->kept, name), each.text, true);
        if (span_starts_with(each.text, "{") && is_input_key(key_named(&rules->names, name).key))
            input = each.text;
    }
    return input;
}

kept_value *json_kept_values(const parse_rules *rules, span object, arena *memory)
{
    if (!rules->kept || !is_json_collection(object))
        return NULL;
    kept_value *own = kept_values_new(rules->kept, memory);
    span input = offer_members(rules, object, own, memory);
    if (!is_json_collection(input))
        return own;
    kept_value *inner = kept_values_new(rules->kept, memory);
    (void)offer_members(rules, input, inner, memory);
    return kept_join(rules->kept, own, inner);
}
