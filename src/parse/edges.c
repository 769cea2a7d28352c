#include "parse/edges.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "parse/edge_lines.h"
#include "parse/lines.h"

#define MAY_HAVE_SHIFTED "; a lost or surplus line may have shifted the cases before this one"

static void give_up(edges_cutter *self, uint64_t line, span cause, record_list *out)
{
    record_add_fault(out, line, TREECOLOR_STATUS_SYNTAX, cause.at);
    self->has_given_up = true;
}

static bool is_too_long(const edges_cutter *self, const parse_rules *rules)
{
    return self->offset - self->n.start > rules->max_record;
}

static void finish_case(edges_cutter *self, const parse_rules *rules, const window *view,
                        record_list *out)
{
    self->is_in_case = false;
    self->cases++;
    if (is_too_long(self, rules)) {
        record_add_fault(out, self->case_line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        return;
    }
    record *made = record_start(out, RECORD_EDGES, self->case_line);
    if (!made)
        return;
    made->body = window_span(view, (extent){self->edges_start, self->offset});
    made->limit = view->end;
    made->n = window_span(view, self->n);
    made->x = window_span(view, self->x);
}

/* `offset` is already past the line, and `line` is not. */
static void read_heading(edges_cutter *self, const window *view, span line, record_list *out)
{
    span words[2];
    int64_t values[2];
    size_t count = read_integer_line(line, words, values);
    if (count == 1 && values[0] >= 0 && self->cases == 0 && !self->has_stated_cases) {
        self->has_stated_cases = true;
        self->stated_cases = (uint64_t)values[0];
    } else if (self->has_stated_cases && self->cases == self->stated_cases) {
        give_up(self, self->line,
                arena_printf(out->memory,
                             "there is more after the T = %" PRIu64
                             " cases" MAY_HAVE_SHIFTED REST_IS_SKIPPED,
                             self->stated_cases),
                out);
    } else if (count == 2 && values[0] >= 0) {
        self->is_in_case = true;
        self->case_line = self->line;
        self->edges_wanted = (uint64_t)values[0] - (values[0] > 0);
        self->n = window_extent(view, words[0]);
        self->x = window_extent(view, words[1]);
        self->edges_start = self->offset;
    } else {
        give_up(self, self->line,
                arena_printf(out->memory,
                             "a case must start with the line 'n x', not '%s'%s" REST_IS_SKIPPED,
                             excerpt_of(line).text, self->cases > 0 ? MAY_HAVE_SHIFTED : ""),
                out);
    }
}

static void read_line(edges_cutter *self, const parse_rules *rules, const window *view,
                      record_list *out)
{
    span rest = span_between(window_at(view, self->offset), view->lines_end);
    span line = take_line(rules->kernel, &rest);
    self->offset = window_offset(view, rest.at);
    line = span_trim(line);
    if (is_comment_line(line))
        out->prose_lines++;
    else if (line.length > 0 && self->is_in_case)
        self->edges_wanted--;
    else if (line.length > 0)
        read_heading(self, view, line, out);
    self->line++;
}

static void check_end(edges_cutter *self, record_list *out)
{
    if (self->is_in_case)
        give_up(self, self->case_line,
                arena_printf(out->memory,
                             "the file ends with this case %" PRIu64
                             " short of its n - 1 edges" MAY_HAVE_SHIFTED,
                             self->edges_wanted),
                out);
    else if (self->cases < self->stated_cases)
        give_up(self, self->line - 1,
                arena_printf(out->memory,
                             "the file ends after %" PRIu64 " of the T = %" PRIu64
                             " cases" MAY_HAVE_SHIFTED,
                             self->cases, self->stated_cases),
                out);
}

uint64_t edges_cut(edges_cutter *self, const parse_rules *rules, const window *view,
                   record_list *out)
{
    uint64_t end = window_offset(view, view->lines_end);
    while (self->offset < end && !self->has_given_up) {
        read_line(self, rules, view, out);
        if (!self->is_in_case)
            continue;
        self->offset = window_offset(
            view, rules->kernel->skip_number_lines(window_at(view, self->offset), view->lines_end,
                                                   &self->edges_wanted, &self->line));
        if (self->edges_wanted == 0)
            finish_case(self, rules, view, out);
    }

    if (!self->has_given_up && window_has_endless_line(view, rules->max_record)) {
        record_add_fault(out, self->line, TREECOLOR_STATUS_TOO_LARGE,
                         "the line is longer than --max-record allows" REST_IS_SKIPPED);
        self->has_given_up = true;
    }
    if (!self->has_given_up && view->ending == WINDOW_ENDS)
        check_end(self, out);
    if (self->has_given_up)
        return window_offset(view, view->end);
    return self->is_in_case && !is_too_long(self, rules) ? self->n.start : self->offset;
}
