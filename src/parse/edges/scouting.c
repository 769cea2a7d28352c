/* Nothing in a line says whether it is a heading, so a stretch ends at any line. Among small cases
 * the scout guesses a heading, and cuts from there. Among large ones it sets milestones, by which
 * the real cutter leaps from one heading to the next. */
#include "parse/edges/cutter.h"
#include "parse/edges/heading.h"
#include "parse/format.h"

enum { MOST_LINES_OF_A_SMALL_CASE = 500, HEADING_REACH = 32 << 10 };

static bool imitate(void *state, const void *other, uint64_t offset)
{
    edges_cutter *self = state;
    const edges_cutter *from = other;
    bool is_large =
        from->has_large_cases || from->line / (from->cases + 1) > MOST_LINES_OF_A_SMALL_CASE;
    *self = (edges_cutter){.rules = from->rules, .offset = offset, .has_large_cases = is_large};
    return true;
}

static void set_milestones(edges_cutter *self, const window *stretch, arena *memory)
{
    enum { LEAST_GAP = 2 * LINES_A_MILESTONE }; /* bytes: a digit and a line end for each line */
    const char *at = stretch->at;
    milestone *next = arena_take(memory, (size_t)(stretch->end - at) / LEAST_GAP + 2, sizeof *next);
    self->ahead = next;
    for (uint64_t wanted = 0, line = 0; next && wanted == 0; self->last = next++) {
        *next = (milestone){window_offset(stretch, at), line};
        wanted = LINES_A_MILESTONE;
        at = self->rules->kernel->skip_number_lines(at, stretch->end, &wanted, &line);
    }
}

static void explore(void *state, const window *stretch, record_list *out)
{
    edges_cutter *self = state;
    span near = span_between(stretch->at, stretch->end);
    near.length = near.length < HEADING_REACH ? near.length : HEADING_REACH;
    const char *heading = self->has_large_cases ? NULL
                                                : edges_guess_heading(self->rules->kernel, near,
                                                                      self->rules->has_x ? 1 : 2);
    if (heading) {
        self->offset = self->first_heading = window_offset(stretch, heading);
        (void)edges_cut(self, stretch, out);
    } else {
        set_milestones(self, stretch, out->memory);
    }
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    edges_cutter *self = state;
    const edges_cutter *scout = given->scout;
    if (scout->ahead) {
        self->ahead = scout->ahead;
        self->last = scout->last;
        (void)edges_cut(self, given->view, given->out);
        self->ahead = self->last = NULL;
        return true;
    }
    window before = *given->view;
    before.end = before.lines_end = window_at(&before, scout->first_heading);
    (void)edges_cut(self, &before, given->out);
    uint64_t cases = self->cases + scout->cases;
    if (self->offset != scout->first_heading || self->current.is_open || self->may_state_cases ||
        given->out->skips_rest ||
        (self->has_stated_cases && cases + scout->current.is_open > self->stated_cases))
        return false;
    *first_line = self->line;
    self->offset = scout->offset;
    self->cases = cases;
    self->current = scout->current;
    self->current.line += self->line;
    self->line += scout->line;
    return true;
}

const scouting edges_scouting = {imitate, take_over, .explore = explore};
