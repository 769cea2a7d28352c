/* A line that begins with a list, a tree's name or "Input:" ends whatever record came before it.
 * So a scout can start there, unless that is within code, a comment or an unfinished record. */
#include "parse/format.h"
#include "parse/lines.h"
#include "parse/text/cutter.h"

static bool is_among_code(const text_cutter *self)
{
    return self->is_in_code[false] || self->is_in_code[true] ||
           (self->code.is_used && !code_is_at_rest(&self->code));
}

static bool imitate(void *state, const void *other, uint64_t offset)
{
    text_cutter *self = state;
    text_cutter_start(self, ((const text_cutter *)other)->gatherer.rules);
    self->offset = offset;
    self->gatherer.has_had_record = true;
    return !is_among_code(other);
}

static bool starts_list(span line)
{
    enum { REACH = 32 };
    const char *opener = memchr(line.at, '[', line.length < REACH ? line.length : REACH);
    return opener && opener + 1 < span_end(line) && is_digit(opener[1]) && !is_comment_line(line) &&
           !memchr(line.at, ',', (size_t)(opener - line.at));
}

static const char *guess_boundary(const void *model, span piece)
{
    (void)model;
    const char *end = span_end(piece);
    for (const char *start; (start = line_start_before(piece, end)); end = start) {
        if (!starts_list(span_between(start, end)))
            continue;
        const char *above = *start == '[' ? line_start_before(piece, start) : NULL;
        bool is_named_above =
            above && *above == 'r' && !starts_list((span){above, (size_t)(start - above)});
        return is_named_above ? above : start;
    }
    return NULL;
}

static void explore(void *state, const window *stretch, record_list *out)
{
    text_cutter *self = state;
    window first = *stretch;
    first.end = first.lines_end =
        skip_line_end(find_line_end(self->gatherer.rules->kernel, first.at, first.end), first.end);
    (void)text_cut(self, &first, out);
    const text_line *line = &self->line;
    fact_kind kind = fact_count(line) > 0 ? fact_at(line, 0)->kind : FACT_BLANK;
    self->starts_afresh = kind >= FACT_INPUT && kind <= FACT_LIST && !line->starts_item &&
                          !self->gatherer.is_commented;
    self->starts_with_row = line->row.count > 0;
    if (self->starts_afresh)
        (void)text_cut(self, stretch, out);
}

static bool is_settled(const text_cutter *self)
{
    const gatherer *gathered = &self->gatherer;
    return !is_among_code(self) && self->read_to <= self->offset && !self->is_skipping_line &&
           !self->comments.is_in_block && !self->comments.is_in_long_string &&
           gathered->has_had_record && gathered->state != NAMES_ONLY && !gathered->list_closer &&
           !gathered->is_awaiting && gathered->stray.line == 0 && gathered->item_lines == 0;
}

static void shift_lines(gatherer *self, uint64_t by)
{
    self->line += by;
    self->awaited_line += by;
    self->draft.line += by;
    self->draft.last_line += by;
    self->draft.doubt_line += self->draft.doubt_line > 0 ? by : 0;
    self->stray.line += self->stray.line > 0 ? by : 0;
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    text_cutter *self = state;
    const text_cutter *scout = given->scout;
    gatherer *gathered = &self->gatherer;
    if (self->offset != given->start || !is_settled(self) || !scout->starts_afresh ||
        scout->code.is_used || (scout->starts_with_row && gathered->header.count > 0))
        return false;
    gathered->view = given->view;
    gathered->out = given->out;
    gather_finish(gathered);
    *first_line = gathered->line;
    memcpy(self, scout, offsetof(text_cutter, line));
    shift_lines(gathered, *first_line);
    return true;
}

const scouting text_scouting = {imitate, take_over, .guess_boundary = guess_boundary,
                                .explore = explore};
