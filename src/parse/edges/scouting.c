/* Nothing in a line says whether it is a heading, so a stretch ends at any line. Among small cases
 * the scout guesses a heading, and cuts from there. Among large ones it sets milestones, by which
 * the real cutter leaps from one heading to the next. */
#include "parse/edges/cutter.h"
#include "parse/edges/heading.h"
#include "parse/format.h"

enum { MOST_LINES_OF_A_SMALL_CASE = 500, HEADING_REACH = 32 << 10 };

static bool imitate(void *state, const void *other, const parse_rules *rules, uint64_t offset)
{
    (void)rules;
    edges_cutter *self = state;
    const edges_cutter *from = other;
    *self =
        (edges_cutter){.offset = offset,
                       .has_large_cases = from->has_large_cases || from->line / (from->cases + 1) >
                                                                       MOST_LINES_OF_A_SMALL_CASE,
                       .milestones = self->milestones};
    self->milestones.length = 0;
    return !from->has_given_up;
}

static const char *guess_boundary(const void *model, const kernel *with, span piece)
{
    (void)model;
    (void)with;
    const char *last = memrchr(piece.at, '\n', piece.length);
    return last ? last + 1 : NULL;
}

static void set_milestones(edges_cutter *self, const kernel *with, const window *stretch)
{
    milestone next = {0};
    const char *at = stretch->at;
    for (uint64_t wanted = 0; wanted == 0;) {
        next.offset = window_offset(stretch, at);
        (void)buffer_append(&self->milestones, &next, sizeof next);
        wanted = LINES_A_MILESTONE;
        at = with->skip_number_lines(at, stretch->end, &wanted, &next.line);
    }
}

static void explore(void *state, const parse_rules *rules, const window *stretch, record_list *out)
{
    edges_cutter *self = state;
    span near = span_between(stretch->at, stretch->end - stretch->at > HEADING_REACH
                                              ? stretch->at + HEADING_REACH
                                              : stretch->end);
    const char *heading = self->has_large_cases
                              ? NULL
                              : edges_guess_heading(rules->kernel, near, rules->has_x ? 1 : 2);
    if (heading) {
        self->offset = self->first_heading = window_offset(stretch, heading);
        (void)edges_cut(self, rules, stretch, out);
    } else {
        set_milestones(self, rules->kernel, stretch);
        out->records.failed |= self->milestones.failed;
    }
}

static void follow_milestones(edges_cutter *self, const handover *given, span milestones)
{
    self->ahead = (const milestone *)milestones.at;
    self->last = (const milestone *)span_end(milestones) - 1;
    (void)edges_cut(self, given->rules, given->view, given->out);
    self->ahead = self->last = NULL;
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    edges_cutter *self = state;
    const edges_cutter *scout = given->scout;
    if (scout->milestones.length > 0) {
        follow_milestones(self, given, buffer_span(&scout->milestones));
        return true;
    }
    window before = *given->view;
    before.end = before.lines_end = window_at(&before, scout->first_heading);
    (void)edges_cut(self, given->rules, &before, given->out);
    uint64_t cases = self->cases + scout->cases;
    if (self->offset != scout->first_heading || self->is_in_case || self->may_state_cases ||
        self->has_given_up ||
        (self->has_stated_cases && cases + scout->is_in_case > self->stated_cases))
        return false;
    *first_line = self->line;
    self->offset = scout->offset;
    self->cases = cases;
    self->is_in_case = scout->is_in_case;
    self->case_line = self->line + scout->case_line;
    self->line += scout->line;
    self->edges_wanted = scout->edges_wanted;
    self->n = scout->n;
    self->x = scout->x;
    self->edges_start = scout->edges_start;
    return true;
}

const scouting edges_scouting = {false, imitate, guess_boundary, explore, take_over};
