#include "parse/detect.h"

#include "parse/lines.h"

enum { LINES_TRIED = 10, BINARY_PROBE = 512 };

typedef struct sample {
    const kernel *kernel;
    span text;
    bool is_whole_file;
} sample;

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Whether it starts with { and a quoted key, after any [s. */
static bool starts_like_json(span text)
{
    const char *end = span_end(text);
    const char *at = skip_blanks(text.at, end);
    while (at < end && *at == '[')
        at = skip_blanks(at + 1, end);
    if (at == end || *at != '{')
        return false;
    at = skip_blanks(at + 1, end);
    if (at == end || !is_quote(*at))
        return false;
    const char *closer = memchr(at + 1, *at, (size_t)(end - at - 1));
    at = closer ? skip_blanks(closer + 1, end) : end;
    return at == end || (*at != ',' && *at != '}'); /* {"1","2"} is an array */
}

static bool holds_our_key(span line)
{
    const char *end = span_end(line);
    const char *name = NULL;
    for (const char *at = line.at; at < end; at++) {
        if (!is_quote(*at))
            continue;
        if (name && key_named(span_between(name, at)) != KEY_OTHER)
            return true;
        name = at + 1;
    }
    return false;
}

static bool has_json_line(const sample *seen, span rest)
{
    while (rest.length > 0) {
        span line = take_line(seen->kernel, &rest);
        if (starts_like_json(line) && holds_our_key(line))
            return true;
    }
    return false;
}

/* Takes lines up to and including the next that is neither blank nor a comment, and returns it. */
static span take_data_line(const sample *seen, span *rest)
{
    while (rest->length > 0) {
        span line = take_line(seen->kernel, rest);
        if (span_trim(line).length > 0 && !is_comment_line(line))
            return line;
    }
    return (span){0};
}

static bool is_whole_object(span line)
{
    line = span_starts_with(line, "{") ? span_trim(line) : (span){0};
    size_t depth = 0;
    char quote = '\0';
    for (size_t i = 0; i < line.length; i++) {
        char c = line.at[i];
        if (quote && c == '\\')
            i++;
        else if (quote ? c == quote : is_quote(c))
            quote = (char)(quote ? '\0' : c);
        else if (!quote && (c == '{' || c == '}'))
            depth = c == '{' ? depth + 1 : depth - 1;
    }
    return line.length > 0 && depth == 0 && !quote && span_end(line)[-1] == '}';
}

static bool is_json_lines(const sample *seen, span rest)
{
    span line = take_data_line(seen, &rest);
    for (int tried = 0; tried < LINES_TRIED && line.at; tried++) {
        if (!seen->is_whole_file && span_end(line) == span_end(seen->text))
            return span_starts_with(tried == 0 ? span_trim(line) : (span){0}, "{");
        span next = take_data_line(seen, &rest);
        if (is_whole_object(line) && (!next.at || span_starts_with(span_trim(next), "{")))
            return true;
        line = next;
    }
    return false;
}

static bool is_edges(const sample *seen, span rest)
{
    span first = take_data_line(seen, &rest);
    span second = take_data_line(seen, &rest);
    return first.at && count_numbers(first) > 0 && (!second.at || count_numbers(second) > 0);
}

/* Where the JSON starts in a line such as "cases = [{...", or NULL. */
static const char *assigned_json(span line, span rest)
{
    const char *sign = memchr(line.at, '=', line.length);
    return sign && is_title_line(span_between(line.at, sign)) && !is_comment_line(line) &&
                   starts_like_json(span_between(sign + 1, span_end(rest)))
               ? sign + 1
               : NULL;
}

/* Steps over the titles, and returns the rest. Stops at a CSV header if `least_width` is not 0. */
static span skip_titles(const sample *seen, size_t least_width, detection *found)
{
    span rest = seen->text;
    for (; rest.length > 0; found->data_line++) {
        span after = rest;
        span line = take_line(seen->kernel, &after);
        found->has_header =
            least_width > 0 && csv_read_header(seen->kernel, rest, least_width, &found->header);
        if (found->has_header)
            break;
        const char *json = assigned_json(line, rest);
        if (json)
            return span_between(json, span_end(rest));
        if (!is_title_line(line))
            break;
        found->title_lines += span_trim(line).length > 0;
        rest = after;
    }
    return rest;
}

static bool is_binary(span text)
{
    return memchr(text.at, '\0', text.length < BINARY_PROBE ? text.length : BINARY_PROBE) != NULL;
}

detection detect_format(span start, const parse_rules *rules)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    sample seen = {rules->kernel, start, start.length <= DETECTION_SIZE};
    if (!seen.is_whole_file)
        seen.text.length = DETECTION_SIZE;
    if (span_starts_with(start, byte_order_mark))
        seen.text = span_between(start.at + strlen(byte_order_mark), span_end(seen.text));

    detection found = {.format = rules->format};
    size_t least_width = rules->format == FORMAT_CSV ? 1 : rules->format == FORMAT_AUTO ? 2 : 0;
    span data = skip_titles(&seen, least_width, &found);
    bool is_json = starts_like_json(data) || has_json_line(&seen, data);
    if (found.has_header)
        found.format = FORMAT_CSV;
    else if (found.format == FORMAT_AUTO)
        found.format = is_json ? FORMAT_JSON : is_edges(&seen, data) ? FORMAT_EDGES : FORMAT_TEXT;

    if (!is_json && !found.has_header && is_binary(seen.text))
        found.refusal =
            "this is not text; if it is UTF-16, save it as UTF-8 or with a byte order mark";
    else if (found.format == FORMAT_CSV && !found.has_header && span_trim(seen.text).length > 0)
        found.refusal = "there is no CSV header; it needs the columns root and x, or input";
    if (found.format == FORMAT_TEXT)
        return (detection){.format = FORMAT_TEXT, .refusal = found.refusal};
    found.is_json_lines = found.format == FORMAT_JSON && is_json_lines(&seen, data);
    found.data_start = (size_t)(data.at - start.at);
    return found;
}
