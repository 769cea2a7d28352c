#include "parse/edges/cutter.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "parse/edge_lines.h"
#include "parse/edges/heading.h"
#include "parse/format.h"
#include "parse/lines.h"

#define MAY_HAVE_SHIFTED "; a lost or surplus line may have shifted the cases before this one"

static void give_up(uint64_t line, span source, span cause, record_list *out)
{
    record_give_up(out, line, TREECOLOR_STATUS_SYNTAX, cause.at);
    record_set_source(out, source);
}

static bool is_too_long(const edges_cutter *self)
{
    return self->offset - self->current.n.start > self->rules->max_record;
}

static void finish_case(edges_cutter *self, const window *view, record_list *out)
{
    self->current.is_open = false;
    self->cases++;
    if (is_too_long(self)) {
        record_add_problem(out, self->current.line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        return;
    }
    record *made = record_start(out, RECORD_EDGES, self->current.line);
    if (!made)
        return;
    made->body = window_span(view, (extent){self->current.edges_start, self->offset});
    made->limit = view->end;
    made->origin.source = window_span(view, (extent){self->current.n.start, self->offset});
    made->n = window_span(view, self->current.n);
    made->x = self->rules->has_x ? (span){0} : window_span(view, self->current.x);
}

/* `offset` is already past the line, and `line` is not. */
static void read_heading(edges_cutter *self, const window *view, span line, record_list *out)
{
    span words[2];
    int64_t values[2];
    size_t count = read_integer_line(line, words, values);
    if (count == 1 && values[0] >= 0 && self->may_state_cases) {
        self->has_stated_cases = true;
        self->stated_cases = (uint64_t)values[0];
        (void)record_start(out, RECORD_PREAMBLE, self->line);
    } else if (self->has_stated_cases && self->cases == self->stated_cases) {
        give_up(self->line, line,
                arena_printf(out->memory,
                             "there is more after the T = %" PRIu64
                             " cases" MAY_HAVE_SHIFTED REST_IS_SKIPPED,
                             self->stated_cases),
                out);
    } else if (count == (self->rules->has_x ? 1U : 2U) && values[0] >= 0) {
        self->current = (edges_case){.is_open = true,
                                     .line = self->line,
                                     .edges_wanted = (uint64_t)values[0] - (values[0] > 0),
                                     .n = window_extent(view, words[0]),
                                     .x = window_extent(view, words[count - 1]),
                                     .edges_start = self->offset};
    } else {
        give_up(self->line, line,
                arena_printf(
                    out->memory, "a case must start with the line %s, not '%s'%s" REST_IS_SKIPPED,
                    self->rules->has_x ? "'n', since --x is given" : "'n x' (or 'n', with --x)",
                    excerpt_of(line).text, self->cases > 0 ? MAY_HAVE_SHIFTED : ""),
                out);
    }
    self->may_state_cases = false;
}

static void read_line(edges_cutter *self, const window *view, record_list *out)
{
    span rest = span_between(window_at(view, self->offset), view->lines_end);
    span line = take_line(self->rules->kernel, &rest);
    self->offset = window_offset(view, rest.at);
    line = span_trim(line);
    if (is_comment_line(line))
        out->prose_lines++;
    else if (line.length > 0 && self->current.is_open)
        self->current.edges_wanted--;
    else if (line.length > 0)
        read_heading(self, view, line, out);
    self->line++;
}

static void check_end(edges_cutter *self, const window *view, record_list *out)
{
    if (self->current.is_open)
        give_up(self->current.line,
                is_too_long(self)
                    ? (span){0}
                    : window_span(view, (extent){self->current.n.start, self->offset}),
                arena_printf(out->memory,
                             "the file ends with this case %" PRIu64
                             " short of its n - 1 edges" MAY_HAVE_SHIFTED,
                             self->current.edges_wanted),
                out);
    else if (self->cases < self->stated_cases)
        give_up(self->line - 1, (span){0},
                arena_printf(out->memory,
                             "the file ends after %" PRIu64 " of the T = %" PRIu64
                             " cases" MAY_HAVE_SHIFTED,
                             self->cases, self->stated_cases),
                out);
}

static void skip_edges(edges_cutter *self, const window *view, uint64_t end)
{
    self->offset = window_offset(view, self->rules->kernel->skip_number_lines(
                                           window_at(view, self->offset), window_at(view, end),
                                           &self->current.edges_wanted, &self->line));
}

/* Goes on to the next milestone, and from there to the last one within the case. */
static void leap(edges_cutter *self, const window *view)
{
    while (self->ahead != self->last && self->ahead->offset < self->offset)
        self->ahead++;
    if (self->ahead == self->last || self->current.edges_wanted < 2 * (uint64_t)LINES_A_MILESTONE)
        return;
    const milestone *from = self->ahead;
    skip_edges(self, view, from->offset);
    if (self->offset != from->offset)
        return;
    uint64_t count = self->current.edges_wanted / LINES_A_MILESTONE;
    self->ahead = count < (uint64_t)(self->last - from) ? from + count : self->last;
    self->current.edges_wanted -= (uint64_t)(self->ahead - from) * LINES_A_MILESTONE;
    self->line += self->ahead->line - from->line;
    self->offset = self->ahead->offset;
}

uint64_t edges_cut(void *state, const window *view, record_list *out)
{
    edges_cutter *self = state;
    uint64_t end = window_offset(view, view->lines_end);
    while (self->offset < end && !out->skips_rest) {
        read_line(self, view, out);
        if (!self->current.is_open)
            continue;
        leap(self, view);
        skip_edges(self, view, end);
        if (self->current.edges_wanted == 0)
            finish_case(self, view, out);
    }

    if (!out->skips_rest && window_has_endless_line(view, self->rules->max_record))
        record_give_up(out, self->line, TREECOLOR_STATUS_TOO_LARGE,
                       "the line is longer than --max-record allows" REST_IS_SKIPPED);
    if (!out->skips_rest && view->ending == WINDOW_ENDS)
        check_end(self, view, out);
    return self->current.is_open && !is_too_long(self) ? self->current.n.start : self->offset;
}

static bool starts_with_numbers(const opening *file)
{
    span rest = file->data.rest;
    span first = take_data_line(file->rules->kernel, &rest);
    span second = take_data_line(file->rules->kernel, &rest);
    return first.at && count_numbers(first) > 0 && (!second.at || count_numbers(second) > 0);
}

static bool open_edges(void *state, opening *file)
{
    edges_cutter *self = state;
    const parse_rules *rules = file->rules;
    if (rules->format != FORMAT_EDGES && !starts_with_numbers(file))
        return false;
    *self = (edges_cutter){
        .rules = rules, .offset = opening_data_offset(file), .line = file->data.line};
    span lines = file->data.rest;
    while (!file->is_whole_file && lines.length > 0 && !is_line_end(span_end(lines)[-1]))
        lines.length--;
    span rest = lines;
    span first = span_trim(take_data_line(rules->kernel, &rest));
    span second = take_data_line(rules->kernel, &rest);
    self->may_state_cases =
        !rules->has_x || span_is(first, "0") || (second.at && count_numbers(second) == 1);
    /* Without x, n would pass for T and each edge for a case. */
    if (!file->cause && !rules->has_x && first.at && count_numbers(first) == 1 &&
        edges_lack_x(rules->kernel, lines, file->is_whole_file, file->out->memory))
        record_give_up(file->out, self->line, TREECOLOR_STATUS_MISSING_FIELD,
                       "the cases start with n alone; put x after each n, or give it with --x "
                       "LABEL" REST_IS_SKIPPED);
    return true;
}

const format edges_format = {.kind = FORMAT_EDGES,
                             .state_size = sizeof(edges_cutter),
                             .open = open_edges,
                             .cut = edges_cut,
                             .scouting = &edges_scouting};
