#include "parse/cutter.h"

#include "parse/lines.h"

void cutter_start(cutter *self, const parse_rules *rules, span start)
{
    memset(self, 0, offsetof(cutter, json));
    self->rules = rules;
    self->detected = detect_format(start, rules);
    self->titles_owed = self->detected.title_lines;

    uint64_t offset = self->next_line = self->detected.data_start;
    uint64_t line = self->detected.data_line;
    json_walker_start(&self->json, rules, false, offset, line);
    text_cutter_start(&self->text);
    self->csv = (csv_cutter){.header = self->detected.header, .offset = offset, .line = line};
    self->edges = (edges_cutter){.offset = offset, .line = line};
}

uint64_t cutter_first_line(const cutter *self)
{
    return self->detected.is_json_lines ? self->detected.data_line : 0;
}

bool cutter_may_be_empty(const cutter *self)
{
    return self->detected.has_header || self->edges.has_stated_cases;
}

const char *after_last_line_feed(span text)
{
    const char *found = memrchr(text.at, '\n', text.length);
    return found ? found + 1 : NULL;
}

static void add_json_lines(record_kind kind, const char *start, const char *end, record_list *out)
{
    if (start < end)
        record_add(out, &(record){.kind = kind, .body = span_between(start, end)});
}

/* Returns the offset from which the long line is still needed. Its line end is left for the lines
 * after it, to be counted with them. */
static uint64_t walk_long_line(cutter *self, const window *view, record_list *out)
{
    window line = *view;
    line.end = find_line_end(self->rules->kernel, window_at(view, self->json.offset), view->end);
    if (line.end < view->end)
        line.ending = WINDOW_ENDS;
    self->is_in_long_line = line.ending == WINDOW_GOES_ON;
    self->next_line = window_offset(view, line.end);
    return json_walk(&self->json, &line, out);
}

static uint64_t cut_json_lines(cutter *self, const window *view, record_list *out)
{
    if (self->is_in_long_line) {
        uint64_t needed = walk_long_line(self, view, out);
        if (self->is_in_long_line)
            return needed;
    }
    const char *start = window_at(view, self->next_line);
    const char *rest = start > view->lines_end ? start : view->lines_end;
    add_json_lines(RECORD_JSON_LINES, start, rest, out);
    self->next_line = window_offset(view, rest);
    if (view->ending == WINDOW_BREAKS_OFF) {
        add_json_lines(RECORD_LAST_JSON_LINE, rest, view->end, out);
    } else if (view->end - rest > LONG_LINE) {
        /* It may hold any number of records, so it cannot wait for its end. */
        json_walker_start(&self->json, self->rules, true, self->next_line, 0);
        return walk_long_line(self, view, out);
    }
    return self->next_line;
}

/* Builds the view, with its last whole line found. */
static window view_of(cutter *self, span text, const char *after_line_feed, window_ending ending)
{
    window view = {.at = text.at, .end = span_end(text), .origin = self->origin, .ending = ending};
    /* What a CR at the end means depends on the two bytes after it. */
    for (int i = 0; i < 2 && ending == WINDOW_GOES_ON && view.end > view.at && view.end[-1] == '\r';
         i++)
        view.end--;

    self->has_line_feeds |= after_line_feed != NULL;
    uint64_t end = window_offset(&view, view.end);
    const char *after_line = after_line_feed;
    if (!self->has_line_feeds && end > self->searched) {
        const char *found = memrchr(window_at(&view, self->searched), '\r', end - self->searched);
        after_line = found ? found + 1 : NULL;
    }
    self->searched = end;
    if (ending == WINDOW_ENDS)
        self->lines_end = end;
    else if (after_line)
        self->lines_end = window_offset(&view, after_line);
    view.lines_end = self->lines_end > self->origin ? window_at(&view, self->lines_end) : view.at;
    return view;
}

size_t cutter_cut(cutter *self, span text, const char *after_line_feed, window_ending ending,
                  record_list *out)
{
    window view = view_of(self, text, after_line_feed, ending);
    out->prose_lines += self->titles_owed;
    self->titles_owed = 0;

    uint64_t needed;
    if (self->detected.refusal)
        needed = window_offset(&view, view.end);
    else if (self->detected.is_json_lines)
        needed = cut_json_lines(self, &view, out);
    else if (self->detected.format == FORMAT_JSON)
        needed = json_walk(&self->json, &view, out);
    else if (self->detected.format == FORMAT_CSV)
        needed = csv_cut(&self->csv, self->rules, &view, out);
    else if (self->detected.format == FORMAT_EDGES)
        needed = edges_cut(&self->edges, self->rules, &view, out);
    else
        needed = text_cut(&self->text, self->rules, &view, out);

    size_t released = (size_t)(needed - self->origin);
    self->origin = needed;
    return released;
}

void cutter_free(cutter *self)
{
    json_walker_free(&self->json);
    text_cutter_free(&self->text);
}
