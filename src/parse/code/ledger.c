#include "parse/code/ledger.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_ENTRIES = 2048, MOST_TEXT = 16 << 20, FEWEST_ENTRIES = 16 };

#define CAUSE_LOOSE_VERDICT                                                                       \
    "this verdict cannot be placed; an answer is read from an assertion, or from a comment that " \
    "ends the call's line"

void ledger_start(ledger *self)
{
    memset(self, 0, offsetof(ledger, entries));
    self->first = self->first_unwritten = 1;
    self->entries.length = self->text.length = 0;
}

static span text_of(const ledger *self, extent range)
{
    return (span){buffer_span(&self->text).at + (range.start - self->text_origin),
                  (size_t)(range.end - range.start)};
}

static extent text_since(const ledger *self, size_t start)
{
    return (extent){self->text_origin + start, self->text_origin + self->text.length};
}

void ledger_note_case(ledger *self, entry_id id)
{
    entry *made = ledger_at(self, id);
    if (made && self->loose_line > 0 && made->line <= self->loose_until) {
        made->loose_line = self->loose_line;
        made->has_verdict_above = !self->is_loose_taken;
    }
    self->loose_line = 0;
    self->last_case = id;
}

entry_id ledger_add(ledger *self, entry made, size_t start)
{
    entry_id id = ledger_end(self);
    made.text = text_since(self, start);
    made.last_line = made.line > made.last_line ? made.line : made.last_line;
    if (self->text.failed || !buffer_append(&self->entries, &made, sizeof made))
        return 0;
    if (made.kind != ENTRY_LIST)
        ledger_note_case(self, id);
    return id;
}

entry_id ledger_add_case(ledger *self, entry made, entry_id list)
{
    entry *source = ledger_at(self, list);
    if (!source)
        return ledger_refuse(self, made.line, "the tree was bound too long ago; bind it again");
    size_t start = self->text.length;
    if (buffer_reserve(&self->text, (size_t)(source->text.end - source->text.start)))
        (void)buffer_append(&self->text, text_of(self, source->text).at,
                            text_of(self, source->text).length);
    if (source->kind == ENTRY_LIST) {
        source->is_settled = true;
        made.loose_line = source->loose_line;
    }
    return ledger_add(self, made, start);
}

entry_id ledger_refuse(ledger *self, uint64_t line, const char *format, ...)
{
    char cause[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    size_t start = self->text.length;
    (void)buffer_append_text(&self->text, cause);
    return ledger_add(self, (entry){ENTRY_PROBLEM, .line = line}, start);
}

void ledger_set_id(ledger *self, entry_id id, span text)
{
    size_t start = self->text.length;
    if (ledger_at(self, id) && buffer_append(&self->text, text.at, text.length))
        ledger_at(self, id)->id = text_since(self, start);
}

void ledger_claim(ledger *self, entry_id id, answer verdict, claim_rank rank, uint64_t line)
{
    entry *about = ledger_at(self, id);
    if (about && (about->kind == ENTRY_PROBLEM || rank < about->rank))
        return;
    if (about && !about->is_settled && (rank > about->rank || verdict == about->verdict)) {
        self->loose_line = 0; /* that was probably this one */
        about->verdict = verdict;
        about->rank = rank;
    } else if (!about || verdict != about->verdict) {
        (void)ledger_refuse(self, line,
                            "this answer comes too late, or contradicts an earlier one");
    }
}

void ledger_note_loose(ledger *self, entry_id id, uint64_t line)
{
    entry *about = ledger_at(self, id);
    if (about && about->loose_line == 0)
        about->loose_line = line + 1;
}

void ledger_take_lone_verdict(ledger *self, answer verdict, bool has_lead_in, uint64_t line)
{
    entry *before = ledger_at(self, self->last_case);
    if (has_lead_in && before && before->last_line + 1 == line && !before->has_verdict_above) {
        ledger_claim(self, self->last_case, verdict, CLAIM_COMMENTED, line);
        self->loose_line = line + 1; /* it may have been meant for a case on the next line */
        self->loose_until = line + 1;
        self->is_loose_taken = true;
        return;
    }
    if (before && before->rank == CLAIM_COMMENTED && before->last_line + 2 == line) {
        before->is_contested = true;
        before->loose_line = line + 1;
    }
    ledger_note_verdict(self, line, ANY_DISTANCE);
}

void ledger_note_verdict(ledger *self, uint64_t line, uint64_t reach)
{
    const entry *before = ledger_at(self, self->last_case);
    if (before && line <= before->last_line + reach)
        ledger_note_loose(self, self->last_case, line);
    if (self->loose_line == 0 || line + reach >= self->loose_until) {
        self->loose_line = line + 1;
        self->loose_until = line + reach;
        self->is_loose_taken = false;
    }
}

static span integer_text(bool is_given, int64_t value, arena *memory)
{
    return is_given ? arena_printf(memory, "%" PRId64, value) : (span){0};
}

static bool is_case(const entry *each)
{
    return each->kind != ENTRY_LIST ||
           (each->has_x && (each->is_named_tree || (each->has_n && !each->is_prose)));
}

static void write_entry(const ledger *self, entry *each, record_list *out)
{
    if (each->is_settled || (each->is_prose && !is_case(each)))
        return;
    each->is_settled = true;
    span text = arena_copy(out->memory, text_of(self, each->text));
    if (each->kind == ENTRY_PROBLEM || (!is_case(each) && !each->is_named_tree)) {
        record_add_problem(out, each->line, TREECOLOR_STATUS_MISSING_FIELD,
                           each->kind == ENTRY_PROBLEM ? text.at
                                                       : "no call gives this list an n and an x");
        record_set_source(out, each->kind == ENTRY_PROBLEM ? (span){0} : text);
        return;
    }
    record made = {.kind = each->kind == ENTRY_TEXT ? RECORD_TEXT : RECORD_ARRAY,
                   .body = text,
                   .n = integer_text(each->has_n, each->n, out->memory),
                   .x = integer_text(each->has_x, each->x, out->memory),
                   .cause = "no call gives this tree an n and an x; --x gives every record an x",
                   .line = each->line,
                   .origin.source = text};
    if (each->id.end > 0)
        made.id = arena_copy(out->memory, text_of(self, each->id));
    if (each->rank != CLAIM_NONE)
        made.answer = span_of(each->verdict == ANSWER_TRUE ? "true" : "false");
    record_add(out, &made);
    bool has_answer =
        each->rank != CLAIM_NONE ||
        (each->kind == ENTRY_TEXT && (span_contains(text, "true") || span_contains(text, "false")));
    if (each->loose_line > 0 && (!has_answer || each->is_contested))

        record_add_problem(out, each->loose_line - 1, TREECOLOR_STATUS_MISSING_FIELD,
                           CAUSE_LOOSE_VERDICT);
}

void ledger_write_cases(ledger *self, record_list *out)
{
    for (; self->first_unwritten < ledger_end(self); self->first_unwritten++) {
        entry *each = ledger_at(self, self->first_unwritten);
        if (each && is_case(each))
            write_entry(self, each, out);
    }
}

void ledger_retire(ledger *self, bool all, record_list *out)
{
    size_t count = self->entries.length / sizeof(entry);
    bool is_full =
        count >= MOST_ENTRIES || (self->text.length >= MOST_TEXT && count >= FEWEST_ENTRIES);
    if (count == 0 || !(all || is_full))
        return;
    size_t leaving = all ? count : count / 2;
    entry *entries = (entry *)self->entries.bytes;
    for (size_t i = 0; i < leaving; i++)
        write_entry(self, &entries[i], out);

    size_t text_leaving =
        all ? self->text.length : (size_t)(entries[leaving].text.start - self->text_origin);
    buffer_drop_front(&self->text, text_leaving);
    buffer_drop_front(&self->entries, leaving * sizeof(entry));
    self->text_origin += text_leaving;
    self->first += leaving;
}

void ledger_free(ledger *self)
{
    buffer_free(&self->entries);
    buffer_free(&self->text);
}
