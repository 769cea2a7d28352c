/* Between rows, all that matters of a CSV file is its header. */
#include "parse/csv/cutter.h"
#include "parse/format.h"
#include "parse/lines.h"

static bool imitate(void *state, const void *other, const parse_rules *rules, uint64_t offset)
{
    csv_cutter *self = state;
    const csv_cutter *from = other;
    memset(self, 0, offsetof(csv_cutter, header_text));
    bool has_header = csv_set_header(self, rules, from->header);
    self->offset = offset;
    self->named_verdicts = from->named_verdicts;
    self->has_passed_header = true;
    return has_header && !from->has_given_up;
}

/* A line may end inside a quoted cell, so this looks for a whole row of the right width. */
static const char *guess_boundary(const void *model, const kernel *with, span piece)
{
    enum { MOST_LINES_TRIED = 64 };
    const csv_header *header = &((const csv_cutter *)model)->header;
    const char *last = memrchr(piece.at, '\n', piece.length);
    const char *start = last ? ++last : NULL;
    for (int tried = 0;
         start && tried < MOST_LINES_TRIED && (start = line_start_before(piece, start)); tried++) {
        csv_row row = csv_row_of(with, header->delimiter, span_between(start, last));
        size_t width = 0;
        for (csv_cell cell; csv_next_cell(&row, &cell);)
            width++;
        if (width == header->map.width && row.quoting == CSV_FINE && row.at[-1] == '\n')
            return row.at;
    }
    return last;
}

static bool have_same_header(const csv_cutter *a, const csv_cutter *b)
{
    return a->header.delimiter == b->header.delimiter && a->named_verdicts == b->named_verdicts &&
           span_equals(a->header.text, b->header.text);
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    csv_cutter *self = state;
    const csv_cutter *scout = given->scout;
    if (self->offset != given->start || !self->has_passed_header || self->follows_gap ||
        self->is_skipping || self->has_given_up || !have_same_header(self, given->model) ||
        scout->has_cited_line || scout->is_skipping)
        return false;
    if (!have_same_header(self, scout))
        (void)csv_set_header(self, given->rules, scout->header);
    *first_line = self->line;
    self->line += scout->line;
    self->offset = scout->offset;
    self->retry_at = scout->retry_at;
    self->named_verdicts = scout->named_verdicts;
    self->follows_gap = scout->follows_gap;
    return true;
}

const scouting csv_scouting = {false, imitate, guess_boundary, NULL, take_over};
