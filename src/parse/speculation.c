#include "parse/speculation.h"

#include "base/name_set.h"
#include "parse/lines.h"

/* Speculation stops for a text in which it misses so much more often than it hits. */
enum { MISSES_FORGIVEN = 64 };

void speculation_start(speculation *self)
{
    self->has_resume_state = self->is_at_boundary = false;
    self->offset = self->hits = self->misses = self->held = 0;
    atomic_store(&self->wants_resume_state, false);
}

void speculation_learn(speculation *self, const record_scanner *from)
{
    self->has_resume_state = self->misses < self->hits + MISSES_FORGIVEN &&
                             record_scanner_resume(&self->resume_from, from, 0);
    atomic_store(&self->wants_resume_state, false);
}

static span hand_on(speculation *self, span piece, const char *end, bool is_boundary)
{
    span text = span_between(piece.at - self->held, end);
    self->offset += text.length;
    self->held = (size_t)(span_end(piece) - end);
    self->is_at_boundary = is_boundary;
    return text;
}

span speculation_release(speculation *self, span added)
{
    return hand_on(self, added, span_end(added), false);
}

void speculative_scan_guess(speculative_scan *self, const speculation *shared, span piece)
{
    const speculation_methods *way = shared->resume_from.format->speculation;
    const kernel *with = shared->resume_from.rules->kernel;
    const char *end = span_end(piece);
    bool is_within_record =
        end == (way->ends_records_at_brackets ? with->find_nesting(piece.at, end)
                                              : find_line_end(with, piece.at, end));
    const char *guess = is_within_record ? piece.at
                        : way->guess_boundary
                            ? way->guess_boundary(shared->resume_from.state, piece)
                            : after_last_line_feed(piece);
    self->boundary = NULL;
    self->patience = 0;
    if (guess == piece.at)
        self->patience = is_within_record ? LONG_LINE : LONGEST_JSON_VALUE;
    else
        self->boundary = guess;
}

/* A long record is held back until its end comes, so that one speculative scan gets all of it. */
span speculative_scan_assign(speculative_scan *self, speculation *shared, span piece)
{
    self->has_segment = self->boundary && shared->is_at_boundary;
    self->offset = shared->offset;
    if (self->boundary)
        self->text = hand_on(shared, piece, self->boundary, true);
    else if (shared->is_at_boundary && shared->held < self->patience)
        self->text = hand_on(shared, piece, piece.at - shared->held, true);
    else
        self->text = speculation_release(shared, piece);
    return self->text;
}

void speculative_scan_run(speculative_scan *self, const speculation *shared, arena *memory)
{
    self->has_segment = self->has_segment &&
                        record_scanner_resume(&self->scanner, &shared->resume_from, self->offset);
    if (!self->has_segment)
        return;
    self->found =
        (record_list){self->found.records, memory, .unread = &self->unread, .lost = &self->lost};
    self->found.records.length = self->unread.length = self->lost.length = 0;
    window segment = window_of(self->text, self->offset, WINDOW_GOES_ON);
    const format *form = self->scanner.format;
    if (form->speculation->scan_segment)
        form->speculation->scan_segment(self->scanner.state, &segment, &self->found);
    else
        (void)form->scan(self->scanner.state, &segment, &self->found);
}

void speculative_scan_join(speculative_scan *self, speculation *shared, record_scanner *real,
                           span text, record_list *out)
{
    if (!self->has_segment)
        return;
    out->records.failed |= self->found.records.failed || self->unread.failed || self->lost.failed;
    window view = window_of(text, real->needed, WINDOW_GOES_ON);
    commit_request given = {shared->resume_from.state, self->scanner.state, self->offset, &view,
                            out};
    uint64_t first_line = 0;
    if (record_list_failed(out) || real->skips_rest || self->found.skips_rest ||
        !real->format->speculation->commit(real->state, &given, &first_line)) {
        shared->misses++;
        atomic_store(&shared->wants_resume_state, true);
        return;
    }
    shared->hits++;
    real->searched = window_offset(&view, view.end); /* which spares the search for a CR */
    out->prose_lines += self->found.prose_lines;
    name_set_merge(out->unread, buffer_span(&self->unread));
    name_set_merge(out->lost, buffer_span(&self->lost));
    if (record_count(&self->found) > 0)
        record_add(out, &(record){.kind = RECORD_SPECULATED,
                                  .body = buffer_span(&self->found.records),
                                  .line = first_line});
}

void speculation_free(speculation *self)
{
    record_scanner_free(&self->resume_from);
}

void speculative_scan_free(speculative_scan *self)
{
    record_scanner_free(&self->scanner);
    buffer_free(&self->found.records);
    buffer_free(&self->unread);
    buffer_free(&self->lost);
}
