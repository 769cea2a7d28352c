#include "parse/file_head.h"

#include "parse/lines.h"
#include "parse/record_fields.h"

enum { BINARY_PROBE = 512 };

bool starts_like_json(span text)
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

static bool has_key_of_game(const parse_rules *rules, span text)
{
    const char *name = NULL;
    for (const char *at = text.at; at < span_end(text); at++) {
        if (!is_quote(*at))
            continue;
        const char *next = skip_spaces(at + 1, span_end(text));
        key found = name && next < span_end(text) && *next == ':'
                        ? key_named(&rules->names, span_between(name, at)).key
                        : KEY_OTHER;
        if (found == KEY_TREE || found == KEY_X || is_input_key(found) ||
            (name && rules->names.has_paths &&
             field_is_in_role_path(rules, span_between(name, at))))
            return true;
        name = at + 1;
    }
    return false;
}

/* A list of [tree, n, x]. One with comments, which may be answers, is left to the text format. */
static bool starts_like_list_of_lists(span text)
{
    const char *at = text.at;
    for (int depth = 0; depth < 3; depth++) {
        at = skip_blanks(at, span_end(text));
        at += depth == 2 && at < span_end(text) && is_quote(*at);
        if (at == span_end(text) || !is_one_of(*at++, depth == 1 ? "[(" : "["))
            return false;
    }
    return !memchr(text.at, '#', text.length) && !memchr(text.at, '/', text.length);
}

/* Whether a line has an array that is not indented as in a document, and no quote or brace. */
static bool has_bare_array(const file_head *self)
{
    for (span rest = self->text; rest.length > 0;) {
        span line = take_line(self->rules->kernel, &rest);
        const char *first = self->rules->kernel->find_nesting(line.at, span_end(line));
        if (span_end(line) - first > 1 && *first == '[' && is_digit(first[1]) &&
            (first == line.at || first != span_trim(line).at))
            return true;
    }
    return false;
}

/* An object that starts the data makes the file JSON if it has a key of the game. Any other object
 * may be a line of code, so it counts only if no line is a statement. */
static bool has_json(const file_head *self)
{
    span rest = self->data.rest;
    bool starts_line = rest.at == self->text.at || is_line_end(rest.at[-1]);
    bool has_object = starts_like_json(rest);
    bool has_keys = has_object && has_key_of_game(self->rules, rest);
    if (has_keys && starts_line && !is_space(*rest.at))
        return true;
    has_object |= starts_line && starts_like_list_of_lists(rest);
    while (rest.length > 0) {
        span line = take_line(self->rules->kernel, &rest);
        span text = span_trim(line);
        if (text.length > 0 && !is_one_of(*text.at, "[{(\"'#/") && !span_contains(text, "\":") &&
            !span_contains(text, "':") &&
            (span_contains(text, "= ") ||
             (is_letter(*text.at) && is_one_of(span_end(text)[-1], ":;)"))))
            return false;
        has_keys = has_keys || (starts_like_json(line) && has_key_of_game(self->rules, line));
    }
    return has_keys || (has_object && !has_bare_array(self));
}

span take_data_line(const kernel *with, span *rest)
{
    while (rest->length > 0) {
        span line = take_line(with, rest);
        if (span_trim(line).length > 0 && !is_comment_line(line))
            return line;
    }
    return (span){0};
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

bool skip_title(const kernel *with, data_start *place)
{
    span after = place->rest;
    span line = take_line(with, &after);
    const char *json = assigned_json(line, place->rest);
    if (json)
        place->rest = span_between(json, span_end(after));
    if (json || place->rest.length == 0 || !is_title_line(line))
        return false;
    *place = (data_start){after, place->line + 1, place->titles + (span_trim(line).length > 0)};
    return true;
}

static bool is_binary(span text)
{
    return memchr(text.at, '\0', text.length < BINARY_PROBE ? text.length : BINARY_PROBE) != NULL;
}

static bool is_live(const file_head *self)
{
    span rest = self->data.rest;
    span line = take_data_line(self->rules->kernel, &rest);
    return self->rules->is_line_buffered &&
           (self->rules->format == FORMAT_AUTO || self->rules->format == FORMAT_JSON) && line.at &&
           span_end(line) < span_end(self->text) && span_trim(line).length > 1 &&
           *span_trim(line).at == '{' && starts_like_json(line);
}

file_head file_head_of(span start, const parse_rules *rules)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    file_head self = {rules, start.at, start, .is_whole_file = start.length <= FILE_HEAD_SIZE};
    if (!self.is_whole_file)
        self.text.length = FILE_HEAD_SIZE;
    if (span_starts_with(start, byte_order_mark))
        self.text = span_between(start.at + strlen(byte_order_mark), span_end(self.text));

    self.data.rest = self.text;
    data_start last_title = self.data;
    for (data_start before = self.data; skip_title(rules->kernel, &self.data); before = self.data)
        last_title = before;
    if (!self.is_whole_file && self.data.rest.length == 0) /* that title may go on */
        self.data = last_title;
    self.is_live = is_live(&self);
    self.has_json = self.is_live || has_json(&self);
    if (!self.has_json && is_binary(self.text))
        self.cause =
            "this is not text; if it is UTF-16, save it as UTF-8 or with a byte order mark";
    return self;
}
