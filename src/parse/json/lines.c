/* JSON Lines. Cutting it only takes finding the last line end: the workers read the lines. */
#include "parse/lines.h"
#include "parse/format.h"
#include "parse/json/walker.h"

enum { LINES_TRIED = 10 };

typedef struct lines_cutter {
    uint64_t next_line;   /* the offset of the first that is not yet handed over */
    bool is_in_long_line; /* which the walker reads as it comes */
    json_walker json;
} lines_cutter;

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

static bool detect(opening *file)
{
    const kernel *with = file->rules->kernel;
    span rest = file->data.rest;
    if (file->is_live)
        return true;
    if (!file->has_json && file->rules->format != FORMAT_JSON)
        return false;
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

static void start(void *state, const opening *file)
{
    lines_cutter *self = state;
    self->next_line = opening_data_offset(file);
    self->is_in_long_line = starts_with_document(file);
    if (self->is_in_long_line)
        json_walker_start(&self->json, file->rules, true, self->next_line, 0);
}

static void add_json_lines(record_kind kind, const char *start, const char *end, record_list *out)
{
    if (start < end)
        record_add(out, &(record){.kind = kind, .body = span_between(start, end)});
}

/* Returns the offset from which the long line is still needed. Its line end is left for the lines
 * after it, to be counted with them. */
static uint64_t walk_long_line(lines_cutter *self, const window *view, record_list *out)
{
    window line = *view;
    line.end = find_line_end(self->json.kernel, window_at(view, self->json.offset), view->end);
    if (line.end < view->end)
        line.ending = WINDOW_ENDS;
    self->is_in_long_line = line.ending == WINDOW_GOES_ON;
    self->next_line = window_offset(view, line.end);
    return json_walk(&self->json, &line, out);
}

static uint64_t cut(void *state, const parse_rules *rules, const window *view, record_list *out)
{
    lines_cutter *self = state;
    if (self->is_in_long_line) {
        uint64_t needed = walk_long_line(self, view, out);
        if (self->is_in_long_line)
            return needed;
    }
    const char *first = window_at(view, self->next_line);
    const char *rest = first > view->lines_end ? first : view->lines_end;
    add_json_lines(RECORD_JSON_LINES, first, rest, out);
    self->next_line = window_offset(view, rest);
    if (view->ending == WINDOW_BREAKS_OFF) {
        add_json_lines(RECORD_LAST_JSON_LINE, rest, view->end, out);
    } else if (view->end - rest > LONG_LINE) {
        /* It may hold any number of records, so it cannot wait for its end. */
        json_walker_start(&self->json, rules, true, self->next_line, 0);
        return walk_long_line(self, view, out);
    }
    return self->next_line;
}

/* Only a long line needs scouts, and they are those of a document. */
static bool imitate(void *state, const void *other, const parse_rules *rules, uint64_t offset)
{
    lines_cutter *self = state;
    const lines_cutter *from = other;
    self->is_in_long_line = from->is_in_long_line;
    return from->is_in_long_line && json_scouting.imitate(&self->json, &from->json, rules, offset);
}

static const char *guess_boundary(const void *model, const kernel *with, span piece)
{
    return json_scouting.guess_boundary(&((const lines_cutter *)model)->json, with, piece);
}

static void explore(void *state, const parse_rules *rules, const window *stretch, record_list *out)
{
    lines_cutter *self = state;
    self->is_in_long_line = find_line_end(rules->kernel, stretch->at, stretch->end) == stretch->end;
    if (self->is_in_long_line)
        (void)json_walk(&self->json, stretch, out);
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    lines_cutter *self = state;
    const lines_cutter *scout = given->scout;
    handover inner = *given;
    inner.model = &((const lines_cutter *)given->model)->json;
    inner.scout = &scout->json;
    return self->is_in_long_line && scout->is_in_long_line &&
           json_scouting.take_over(&self->json, &inner, first_line);
}

static const scouting long_line_scouting = {true, imitate, guess_boundary, explore, take_over};

static void free_state(void *state)
{
    json_walker_free(&((lines_cutter *)state)->json);
}

const format json_lines_format = {.kind = FORMAT_JSON,
                                  .state_size = sizeof(lines_cutter),
                                  .leaves_lines_unread = true,
                                  .detect = detect,
                                  .start = start,
                                  .cut = cut,

                                  .scouting = &long_line_scouting,
                                  .free = free_state};
