#include "parse/scout.h"

#include "base/name_set.h"
#include "parse/lines.h"

/* Scouting stops for a text in which it misses so much more often than it hits. */
enum { MISSES_FORGIVEN = 64 };

void party_start(scout_party *self)
{
    self->has_model = self->is_at_boundary = false;
    self->offset = self->hits = self->misses = self->held = 0;
    atomic_store(&self->wants_model, false);
}

void party_learn(scout_party *self, const cutter *from)
{
    self->has_model =
        self->misses < self->hits + MISSES_FORGIVEN && cutter_imitate(&self->model, from, 0);
    atomic_store(&self->wants_model, false);
}

static span hand_on(scout_party *self, span piece, const char *end, bool is_boundary)
{
    span text = span_between(piece.at - self->held, end);
    self->offset += text.length;
    self->held = (size_t)(span_end(piece) - end);
    self->is_at_boundary = is_boundary;
    return text;
}

span party_release(scout_party *self, span added)
{
    return hand_on(self, added, span_end(added), false);
}

void scout_sight(scout *self, const scout_party *party, span piece)
{
    const scouting *way = party->model.format->scouting;
    const kernel *with = party->model.rules->kernel;
    const char *end = span_end(piece);
    bool is_within_record =
        end == (way->ends_records_at_brackets ? with->find_nesting(piece.at, end)
                                              : find_line_end(with, piece.at, end));
    const char *guess = is_within_record      ? piece.at
                        : way->guess_boundary ? way->guess_boundary(party->model.state, piece)
                                              : after_last_line_feed(piece);
    self->boundary = NULL;
    self->patience = 0;
    if (guess == piece.at)
        self->patience = is_within_record ? LONG_LINE : LONGEST_GROUP;
    else
        self->boundary = guess;
}

/* A long record is held back until its end comes, so that one scout gets all of it. */
span scout_assign(scout *self, scout_party *party, span piece)
{
    self->has_stretch = self->boundary && party->is_at_boundary;
    self->offset = party->offset;
    if (self->boundary)
        self->text = hand_on(party, piece, self->boundary, true);
    else if (party->is_at_boundary && party->held < self->patience)
        self->text = hand_on(party, piece, piece.at - party->held, true);
    else
        self->text = party_release(party, piece);
    return self->text;
}

void scout_explore(scout *self, const scout_party *party, arena *memory)
{
    self->has_stretch =
        self->has_stretch && cutter_imitate(&self->cutter, &party->model, self->offset);
    if (!self->has_stretch)
        return;
    self->found = (record_list){self->found.records, memory, .unread = &self->unread};
    self->found.records.length = self->unread.length = 0;
    window stretch = window_of(self->text, self->offset, WINDOW_GOES_ON);
    const format *form = self->cutter.format;
    if (form->scouting->explore)
        form->scouting->explore(self->cutter.state, &stretch, &self->found);
    else
        (void)form->cut(self->cutter.state, &stretch, &self->found);
}

void scout_join(scout *self, scout_party *party, cutter *real, span text, record_list *out)
{
    if (!self->has_stretch)
        return;
    out->records.failed |= self->found.records.failed || self->unread.failed;
    window view = window_of(text, real->needed, WINDOW_GOES_ON);
    handover given = {party->model.state, self->cutter.state, self->offset, &view, out};
    uint64_t first_line = 0;
    if (record_list_failed(out) || real->skips_rest || self->found.skips_rest ||
        !real->format->scouting->take_over(real->state, &given, &first_line)) {
        party->misses++;
        atomic_store(&party->wants_model, true);
        return;
    }
    party->hits++;
    real->searched = window_offset(&view, view.end); /* which spares the search for a CR */
    out->prose_lines += self->found.prose_lines;
    name_set_merge(out->unread, buffer_span(&self->unread));
    if (record_count(&self->found) > 0)
        record_add(out, &(record){.kind = RECORD_SCOUTED,
                                  .body = buffer_span(&self->found.records),
                                  .line = first_line});
}

void party_free(scout_party *self)
{
    cutter_free(&self->model);
}

void scout_free(scout *self)
{
    cutter_free(&self->cutter);
    buffer_free(&self->found.records);
    buffer_free(&self->unread);
}
