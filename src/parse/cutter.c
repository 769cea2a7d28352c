#include "parse/cutter.h"

#include <stdlib.h>

/* In the order in which they are tried. The last of each kind takes any file that is said to be
 * of that kind, and the very last takes any file. */
static const format *const formats[FORMAT_ROWS] = {&csv_format, &json_lines_format, &json_format,
                                                   &edges_format, &text_format};

bool cutter_can_start(const parse_rules *rules, span start)
{
    return start.length >= CUTTER_START_SIZE ||
           (rules->is_line_buffered && opening_of(start, rules).is_live);
}

static bool reset(cutter *self, const parse_rules *rules, size_t row)
{
    if (!self->states[row] && !(self->states[row] = calloc(1, formats[row]->state_size)))
        return false;
    memset(self, 0, offsetof(cutter, states));
    self->rules = rules;
    self->format = formats[row];
    self->state = self->states[row];
    return true;
}

bool cutter_start(cutter *self, const parse_rules *rules, span start)
{
    opening file = opening_of(start, rules);
    size_t row = 0;
    while ((rules->format != FORMAT_AUTO && rules->format != formats[row]->kind) ||
           !formats[row]->detect(&file))
        row++;
    if (!reset(self, rules, row))
        return false;
    self->cause = file.cause;
    self->first_line = self->format->leaves_lines_unread ? file.data.line : 0;
    self->titles_owed = file.data.titles;
    self->format->start(self->state, &file);
    return true;
}

bool cutter_imitate(cutter *self, const cutter *from, uint64_t offset)
{
    size_t row = 0;
    while (formats[row] != from->format)
        row++;
    return !from->cause && reset(self, from->rules, row) &&
           self->format->scouting->imitate(self->state, from->state, self->rules, offset);
}

const char *after_last_line_feed(span text)
{
    const char *found = memrchr(text.at, '\n', text.length);
    return found ? found + 1 : NULL;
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

    uint64_t needed = self->cause ? window_offset(&view, view.end)
                                  : self->format->cut(self->state, self->rules, &view, out);
    size_t released = (size_t)(needed - self->origin);
    self->origin = needed;
    return released;
}

void cutter_free(cutter *self)
{
    for (size_t row = 0; row < FORMAT_ROWS; row++) {
        if (self->states[row] && formats[row]->free)
            formats[row]->free(self->states[row]);
        free(self->states[row]);
    }
}
