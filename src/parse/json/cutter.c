/* Cuts JSON. A document is all the walker's.
 *
 * JSON Lines only takes finding the last line end, since the workers read the lines. But a long
 * line may hold any number of records, so the walker reads that as it comes. Between such lines it
 * is finished, and its offset is that of the first line that is not yet handed over. A scout
 * whose stretch holds the line's end finishes too, and so its work is not taken. */
#include "parse/format.h"
#include "parse/json/walker.h"
#include "parse/lines.h"

enum { LINES_TRIED = 10 };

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

static bool has_object_lines(const opening *file)
{
    const kernel *with = file->rules->kernel;
    span rest = file->data.rest;
    span line = take_data_line(with, &rest);
    for (int tried = 0; tried < LINES_TRIED && line.at; tried++) {
        if (!file->is_whole_file && span_end(line) == span_end(file->text))
            return tried == 0 && span_starts_with(span_trim(line), "{");
        span next = take_data_line(with, &rest);
        if (is_whole_object(line) && (!next.at || span_starts_with(span_trim(next), "{")))
            return true;
        line = next;
    }
    return false;
}

/* Whether the first line outlasts the opening, and has objects within it, as a document would. */
static bool starts_with_document(const opening *file)
{
    span rest = file->data.rest;
    return !file->is_whole_file && !file->is_live && span_starts_with(rest, "{") &&
           memchr(rest.at + 1, '{', rest.length - 1) &&
           find_line_end(file->rules->kernel, rest.at, span_end(rest)) == span_end(rest);
}

static bool open_json(void *state, opening *file)
{
    json_walker *self = state;
    if (!file->has_json && file->rules->format != FORMAT_JSON)
        return false;
    bool is_lines = file->is_live || has_object_lines(file);
    json_walker_start(self, file->rules, is_lines, opening_data_offset(file), file->data.line);
    self->is_finished = is_lines && !starts_with_document(file);
    return true;
}

/* The workers count the lines of JSON Lines. They are told of any titles at the first chance, even
 * if no line has ended yet, since all later rows count from there. */
static void add_json_lines(json_walker *self, record_kind kind, span lines, record_list *out)
{
    if (lines.length > 0 || self->line > 0)
        record_add(out, &(record){.kind = kind, .body = lines, .line = self->line});
    self->line = 0;
}

/* Returns the offset from which the long line is still needed. Its line end is left for the lines
 * after it, to be counted with them. */
static uint64_t walk_long_line(json_walker *self, const window *view, record_list *out)
{
    window line = *view;
    line.end = find_line_end(self->kernel, window_at(view, self->offset), view->end);
    if (line.end < view->end)
        line.ending = WINDOW_ENDS;
    return json_walk(self, &line, out);
}

static uint64_t cut(void *state, const window *view, record_list *out)
{
    json_walker *self = state;
    if (!self->is_one_line)
        return json_walk(self, view, out);
    if (!self->is_finished) {
        uint64_t needed = walk_long_line(self, view, out);
        if (!self->is_finished)
            return needed;
    }
    const char *first = window_at(view, self->offset);
    const char *rest = first > view->lines_end ? first : view->lines_end;
    add_json_lines(self, RECORD_JSON_LINES, span_between(first, rest), out);
    self->offset = window_offset(view, rest);
    if (view->ending == WINDOW_BREAKS_OFF) {
        add_json_lines(self, RECORD_LAST_JSON_LINE, span_between(rest, view->end), out);
    } else if (view->end - rest > LONG_LINE) {
        json_walker_start(self, self->records.rules, true, self->offset, 0);
        return walk_long_line(self, view, out);
    }
    return self->offset;
}

const format json_format = {.kind = FORMAT_JSON,
                            .state_size = sizeof(json_walker),
                            .open = open_json,
                            .cut = cut,
                            .scouting = &json_scouting,
                            .free = json_walker_free};
