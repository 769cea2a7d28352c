#include "parse/edges/cutter.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "parse/edge_lines.h"
#include "parse/edges/heading.h"
#include "parse/format.h"
#include "parse/lines.h"

#define MAY_HAVE_SHIFTED "; a lost or surplus line may have shifted the cases before this one"

static void give_up(edges_cutter *self, uint64_t line, span source, span cause, record_list *out)
{
    record_add_problem(out, line, TREECOLOR_STATUS_SYNTAX, cause.at);
    record_set_source(out, source);
    self->has_given_up = out->skips_rest = true;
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
        record_add_problem(out, self->case_line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        return;
    }
    record *made = record_start(out, RECORD_EDGES, self->case_line);
    if (!made)
        return;
    made->body = window_span(view, (extent){self->edges_start, self->offset});
    made->limit = view->end;
    made->origin.source = window_span(view, (extent){self->n.start, self->offset});
    made->n = window_span(view, self->n);
    made->x = rules->has_x ? (span){0} : window_span(view, self->x);
}

/* `offset` is already past the line, and `line` is not. */
static void read_heading(edges_cutter *self, const parse_rules *rules, const window *view,
                         span line, record_list *out)
{
    span words[2];
    int64_t values[2];
    size_t count = read_integer_line(line, words, values);
    bool may_state_cases = self->may_state_cases;
    self->may_state_cases = false;
    if (count == 1 && values[0] >= 0 && may_state_cases) {
        self->has_stated_cases = true;
        self->stated_cases = (uint64_t)values[0];
    } else if (self->has_stated_cases && self->cases == self->stated_cases) {
        give_up(self, self->line, line,
                arena_printf(out->memory,
                             "there is more after the T = %" PRIu64
                             " cases" MAY_HAVE_SHIFTED REST_IS_SKIPPED,
                             self->stated_cases),
                out);
    } else if (count == (rules->has_x ? 1U : 2U) && values[0] >= 0) {
        self->is_in_case = true;
        self->case_line = self->line;
        self->edges_wanted = (uint64_t)values[0] - (values[0] > 0);
        self->n = window_extent(view, words[0]);
        self->x = window_extent(view, words[count - 1]);
        self->edges_start = self->offset;
    } else {
        give_up(self, self->line, line,
                arena_printf(out->memory,
                             "a case must start with the line %s, not '%s'%s" REST_IS_SKIPPED,
                             rules->has_x ? "'n', since --x is given" : "'n x' (or 'n', with --x)",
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
        read_heading(self, rules, view, line, out);
    self->line++;
}

static void check_end(edges_cutter *self, const parse_rules *rules, const window *view,
                      record_list *out)
{
    if (self->is_in_case)
        give_up(self, self->case_line,
                is_too_long(self, rules) ? (span){0}
                                         : window_span(view, (extent){self->n.start, self->offset}),
                arena_printf(out->memory,
                             "the file ends with this case %" PRIu64
                             " short of its n - 1 edges" MAY_HAVE_SHIFTED,
                             self->edges_wanted),
                out);
    else if (self->cases < self->stated_cases)
        give_up(self, self->line - 1, (span){0},
                arena_printf(out->memory,
                             "the file ends after %" PRIu64 " of the T = %" PRIu64
                             " cases" MAY_HAVE_SHIFTED,
                             self->cases, self->stated_cases),
                out);
}

/* Without x, n would pass for T and each edge for a case. Returns false until it can be told. */
static bool check_opening(edges_cutter *self, const parse_rules *rules, const window *view,
                          record_list *out)
{
    if (window_offset(view, view->end) < self->opening.end)
        return false;
    if (self->opening.end > 0 && edges_lack_x(rules->kernel, window_span(view, self->opening),
                                              self->is_short, out->memory)) {
        record_add_problem(out, self->line, TREECOLOR_STATUS_MISSING_FIELD,
                           "the cases start with n alone; put x after each n, or give it with --x "
                           "LABEL" REST_IS_SKIPPED);
        self->has_given_up = out->skips_rest = true;
    }
    self->opening.end = 0;
    return true;
}

static void skip_edges(edges_cutter *self, const kernel *with, const window *view, uint64_t end)
{
    self->offset = window_offset(view, with->skip_number_lines(window_at(view, self->offset),
                                                               window_at(view, end),
                                                               &self->edges_wanted, &self->line));
}

/* Goes on to the next milestone, and from there to the last one within the case. */
static void leap(edges_cutter *self, const kernel *with, const window *view)
{
    while (self->ahead != self->last && self->ahead->offset < self->offset)
        self->ahead++;
    if (self->ahead == self->last || self->edges_wanted < 2 * (uint64_t)LINES_A_MILESTONE)
        return;
    const milestone *from = self->ahead;
    skip_edges(self, with, view, from->offset);
    if (self->offset != from->offset)
        return;
    uint64_t count = self->edges_wanted / LINES_A_MILESTONE;
    self->ahead = count < (uint64_t)(self->last - from) ? from + count : self->last;
    self->edges_wanted -= (uint64_t)(self->ahead - from) * LINES_A_MILESTONE;
    self->line += self->ahead->line - from->line;
    self->offset = self->ahead->offset;
}

uint64_t edges_cut(void *state, const parse_rules *rules, const window *view, record_list *out)
{
    edges_cutter *self = state;
    uint64_t end = window_offset(view, view->lines_end);
    if (!check_opening(self, rules, view, out))
        return self->offset;
    while (self->offset < end && !self->has_given_up) {
        read_line(self, rules, view, out);
        if (!self->is_in_case)
            continue;
        leap(self, rules->kernel, view);
        skip_edges(self, rules->kernel, view, end);
        if (self->edges_wanted == 0)
            finish_case(self, rules, view, out);
    }

    if (!self->has_given_up && window_has_endless_line(view, rules->max_record)) {
        record_add_problem(out, self->line, TREECOLOR_STATUS_TOO_LARGE,
                           "the line is longer than --max-record allows" REST_IS_SKIPPED);
        self->has_given_up = out->skips_rest = true;
    }
    if (!self->has_given_up && view->ending == WINDOW_ENDS)
        check_end(self, rules, view, out);
    if (self->has_given_up)
        return window_offset(view, view->end);
    return self->is_in_case && !is_too_long(self, rules) ? self->n.start : self->offset;
}

static bool detect(opening *file)
{
    span rest = file->data.rest;
    span first = take_data_line(file->rules->kernel, &rest);
    span second = take_data_line(file->rules->kernel, &rest);
    return file->rules->format == FORMAT_EDGES ||
           (first.at && count_numbers(first) > 0 && (!second.at || count_numbers(second) > 0));
}

static void start(void *state, const opening *file)
{
    edges_cutter *self = state;
    const parse_rules *rules = file->rules;
    *self = (edges_cutter){.offset = opening_data_offset(file),
                           .line = file->data.line,
                           .is_short = file->is_whole_file,
                           .milestones = self->milestones};
    span lines = file->data.rest;
    while (!file->is_whole_file && lines.length > 0 && !is_line_end(span_end(lines)[-1]))
        lines.length--;
    span rest = lines;
    span first = span_trim(take_data_line(rules->kernel, &rest));
    span second = take_data_line(rules->kernel, &rest);
    self->may_state_cases =
        !rules->has_x || span_is(first, "0") || (second.at && count_numbers(second) == 1);
    if (!rules->has_x && first.at && count_numbers(first) == 1)
        self->opening = (extent){self->offset, self->offset + lines.length};
}

static bool may_be_empty(const void *state)
{
    return ((const edges_cutter *)state)->has_stated_cases;
}

static void free_state(void *state)
{
    buffer_free(&((edges_cutter *)state)->milestones);
}

const format edges_format = {.kind = FORMAT_EDGES,
                             .state_size = sizeof(edges_cutter),
                             .detect = detect,
                             .start = start,
                             .cut = edges_cut,
                             .scouting = &edges_scouting,
                             .may_be_empty = may_be_empty,
                             .free = free_state};
