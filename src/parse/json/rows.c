#include "parse/json/rows.h"

#include <inttypes.h>

enum { MOST_DOUBTS = 1000 };

typedef struct doubt {
    record row;
    bool needs_sibling;
    uint64_t further; /* like it, for which there was no room */
} doubt;

void json_rows_start(json_rows *self, const kept_names *kept)
{
    memset(self, 0, offsetof(json_rows, held));
    self->kept = kept;
    self->doubts.length = 0;
    arena_reset(&self->doubt_text);
}

static size_t doubt_count(const json_rows *self)
{
    return self->doubts.length / sizeof(doubt);
}

static doubt *doubt_at(const json_rows *self, size_t index)
{
    return (doubt *)self->doubts.bytes + index;
}

static size_t index_of(const json_rows *self, uint64_t mark)
{
    return mark > self->doubts_settled ? (size_t)(mark - self->doubts_settled) : 0;
}

static kept_value *kept_in(arena *memory, const kept_names *names, const kept_value *values)
{
    kept_value *copies = values ? kept_values_new(names, memory) : NULL;
    for (size_t i = 0; copies && i < names->count; i++)
        if (values[i].text.at)
            copies[i] = (kept_value){arena_copy(memory, values[i].text), values[i].is_json};
    return copies;
}

static record with_text_in(const json_rows *self, arena *memory, record moved)
{
    span *texts[] = {&moved.body, &moved.n,      &moved.x,
                     &moved.id,   &moved.answer, &moved.origin.source};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i]->at)
            *texts[i] = arena_copy(memory, *texts[i]);
    if (moved.cause)
        moved.cause = arena_copy(memory, span_of(moved.cause)).at;
    moved.origin.kept = kept_in(memory, self->kept, moved.origin.kept);
    moved.limit = NULL;
    return moved;
}

static void add(json_rows *self, record row)
{
    record_add(self->out, &row);
    self->count++;
}

void json_rows_release(json_rows *self)
{
    if (self->is_holding)
        add(self,
            self->is_held_copied ? with_text_in(self, self->out->memory, self->held) : self->held);
    self->is_holding = false;
}

void json_rows_confirm(json_rows *self)
{
    json_rows_release(self);
    if (self->doubts.length == 0)
        return;
    for (size_t i = 0; i < doubt_count(self); i++) {
        const doubt *each = doubt_at(self, i);
        record row = with_text_in(self, self->out->memory, each->row);
        if (each->further > 0)
            row.cause =
                arena_printf(self->out->memory,
                             "this and the next %" PRIu64 " values hold no record", each->further)
                    .at;
        add(self, row);
    }
    self->doubts_settled += doubt_count(self);
    self->doubts.length = 0;
    arena_reset(&self->doubt_text);
}

void json_rows_add(json_rows *self, const record *row)
{
    json_rows_confirm(self);
    add(self, *row);
}

void json_rows_hold(json_rows *self, const record *row)
{
    json_rows_confirm(self);
    self->held = *row;
    self->is_holding = true;
    self->is_held_copied = false;
}

uint64_t json_rows_mark(const json_rows *self)
{
    return self->doubts_settled + doubt_count(self);
}

void json_rows_doubt(json_rows *self, record row, bool needs_sibling, uint64_t list_mark)
{
    size_t count = doubt_count(self);
    if (needs_sibling && count >= MOST_DOUBTS && count > index_of(self, list_mark) &&
        doubt_at(self, count - 1)->needs_sibling) {
        doubt_at(self, count - 1)->further++;
        return;
    }
    doubt made = {with_text_in(self, &self->doubt_text, row), needs_sibling, 0};
    (void)buffer_append(&self->doubts, &made, sizeof made);
    if (!needs_sibling && count + 1 >= MOST_DOUBTS)
        json_rows_confirm(self);
}

bool json_rows_has_sure_doubt(const json_rows *self, uint64_t mark)
{
    for (size_t i = index_of(self, mark); i < doubt_count(self); i++)
        if (!doubt_at(self, i)->needs_sibling)
            return true;
    return mark < self->doubts_settled;
}

static void keep_first(json_rows *self, size_t count)
{
    self->doubts.length = count * sizeof(doubt);
    if (count == 0)
        arena_reset(&self->doubt_text);
}

void json_rows_dismiss(json_rows *self, uint64_t mark)
{
    keep_first(self, index_of(self, mark));
}

void json_rows_dismiss_lonely(json_rows *self, uint64_t mark)
{
    size_t kept = index_of(self, mark);
    for (size_t i = kept; i < doubt_count(self); i++)
        if (!doubt_at(self, i)->needs_sibling)
            *doubt_at(self, kept++) = *doubt_at(self, i);
    keep_first(self, kept);
}

void json_rows_pause(json_rows *self)
{
    if (!self->is_holding || self->is_held_copied)
        return;
    arena_reset(&self->held_text);
    self->held = with_text_in(self, &self->held_text, self->held);
    self->is_held_copied = true;
}

bool json_rows_failed(const json_rows *self)
{
    return self->doubts.failed || self->doubt_text.failed || self->held_text.failed;
}

void json_rows_free(json_rows *self)
{
    buffer_free(&self->doubts);
    arena_free(&self->doubt_text);
    arena_free(&self->held_text);
}
