/* Between rows, all that matters of a CSV file is its header. */
#include "parse/csv/cutter.h"
#include "parse/format.h"
#include "parse/lines.h"

static bool imitate(void *state, const void *other, uint64_t offset)
{
    csv_cutter *self = state;
    const csv_cutter *from = other;
    bool has_header = csv_start(self, from->rules, from->header, offset);
    self->named_verdicts = from->named_verdicts;
    self->has_passed_header = true;
    return has_header;
}

/* A line may end inside a quoted cell, so this looks for a whole row of the right width. */
static const char *guess_boundary(const void *model, span piece)
{
    enum { MOST_LINES_TRIED = 64 };
    const csv_cutter *known = model;
    const char *last = after_last_line_feed(piece);
    const char *start = last;
    for (int tried = 0;
         start && tried < MOST_LINES_TRIED && (start = line_start_before(piece, start)); tried++) {
        csv_row row =
            csv_row_under(&known->header, known->rules->kernel, span_between(start, last));
        if (csv_skip_row(&row) == known->header.map.width && row.quoting == CSV_FINE &&
            row.at[-1] == '\n')
            return row.at;
    }
    return last;
}

static bool have_same_header(const csv_cutter *a, const csv_cutter *b)
{
    return a->header.delimiter == b->header.delimiter && a->header.dialect == b->header.dialect &&
           a->named_verdicts == b->named_verdicts && span_equals(a->header.text, b->header.text);
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    csv_cutter *self = state;
    const csv_cutter *scout = given->scout;
    if (self->offset != given->start || !self->has_passed_header || self->follows_gap ||
        self->is_skipping || !have_same_header(self, given->model) || scout->has_cited_line ||
        scout->is_skipping)
        return false;
    if (!have_same_header(self, scout))
        (void)csv_set_header(self, scout->header);
    *first_line = self->line;
    self->line += scout->line;
    self->offset = scout->offset;
    self->retry_at = scout->retry_at;
    self->named_verdicts = scout->named_verdicts;
    self->follows_gap = scout->follows_gap;
    return true;
}

const scouting csv_scouting = {imitate, take_over, .guess_boundary = guess_boundary};
