#include "convert/conversion.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "batch/fields.h"
#include "parse/array.h"
#include "parse/instance.h"
#include "parse/lines.h"
#include "report/json_writer.h"

static void append_number(const section *place, const result *row, treecolor_field field,
                          buffer *to)
{
    int64_t value;
    if (field_integer(place, row, field, &value))
        buffer_printf(to, ",\"%s\":%" PRId64, field_names[field], value);
    else
        buffer_printf(to, ",\"%s\":null", field_names[field]);
}

static void append_hex(span bytes, buffer *to)
{
    static const char digits[] = "0123456789abcdef";
    buffer_append_text(to, ",\"hex\":\"");
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t byte = (uint8_t)bytes.at[i];
        buffer_append(to, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
    }
    buffer_append_text(to, "\"");
}

/* Appends a line of JSON about a record that is not written. `row` needs its origin. */
static void reject_line_append(const section *place, const result *row, arena *scratch, buffer *to)
{
    span source = row->origin->record.source;
    while (source.length > 0 && is_line_end(span_end(source)[-1]))
        source.length--;
    buffer_append_text(to, "{\"file\":");
    json_append_string(to, place->file);
    append_number(place, row, TREECOLOR_FIELD_LINE, to);
    append_number(place, row, TREECOLOR_FIELD_CASE_NO, to);
    buffer_printf(to, ",\"status\":\"%s\",\"message\":", status_names[row->status]);
    json_append_string(to, row->cause);
    buffer_append_text(to, ",\"text\":");
    json_append_string(to, utf8_repair(source, scratch));
    if (!utf8_is_valid(source)) /* an escape in `text` cannot be told from one that was written */
        append_hex(source, to);
    buffer_append_text(to, "}\n");
}

/* The note on each solved result. */
typedef struct case_note {
    span entries; /* no text if it is written from its tree */
    fingerprint hash;
    bool is_binary;
    bool is_duplicate;
    bool starts_file;
} case_note;

/* An output block is this, then frames of cases, then the rejects, and then the first
 * unrepresentable case. */
typedef struct block_header {
    conversion_counts counts;
    size_t frames_end;
    size_t rejects_end;
} block_header;

/* Stands before each frame: cases that go to one file. */
typedef struct frame_header {
    uint64_t cases;
    size_t length;
} frame_header;

static bool inspect_case(void *context, instance *solved, result *row, inspection memory)
{
    const conversion *self = context;
    bool is_to_array = self->plan.style.format != FORMAT_EDGES;
    case_note *note = row->note = arena_take(memory.kept, 1, sizeof *note);
    if (!note)
        return false;
    span entries =
        is_to_array || self->plan.is_unique ? instance_entries(solved, memory.kept) : (span){0};
    *note = (case_note){.entries = is_to_array ? entries : (span){0},
                        .is_binary = solved->kind != INSTANCE_EDGES ||
                                     edge_tree_is_binary(&solved->edges, memory.scratch)};
    return !self->plan.is_unique ||
           fingerprint_take(self->key, solved, entries, memory.scratch, &note->hash);
}

static bool wants_tree(void *context, const result *row)
{
    (void)context;
    return row->note && !((const case_note *)row->note)->entries.at;
}

static bool has_unwritable_answer(const convert_plan *plan, const result *row)
{
    return plan->style.format == FORMAT_TEXT && plan->style.with_answers && !plan->fixes_answers &&
           row->expected == ANSWER_UNREADABLE;
}

/* Why the format cannot hold a solved case, or NULL. */
static const char *why_unrepresentable(const convert_plan *plan, const result *row)
{
    if (plan->style.format != FORMAT_EDGES && !((const case_note *)row->note)->is_binary)
        return "a node has more than two children, which no array can say; use --to edges";
    if (has_unwritable_answer(plan, row))
        return "text cannot say an answer that is neither true nor false; use --answers fix or "
               "drop";
    return NULL;
}

static bool is_rejected_by_status(const convert_plan *plan, const result *row)
{
    return !is_solved(row->status) ||
           (plan->rejects_wrong_n && row->status == TREECOLOR_STATUS_N_MISMATCH);
}

static bool is_chosen(const convert_plan *plan, const result *row)
{
    return !is_rejected_by_status(plan, row) && plan->statuses >> row->status & 1;
}

static row_disposition disposition_of(const convert_plan *plan, const result *row)
{
    if (!is_chosen(plan, row))
        return is_rejected_by_status(plan, row) ? ROW_REJECTED : ROW_FILTERED;
    if (((const case_note *)row->note)->is_duplicate)
        return ROW_DUPLICATE;
    return why_unrepresentable(plan, row) ? ROW_REJECTED : ROW_WRITTEN;
}

static bool choose_cases(void *context, const section *place, failure *why)
{
    conversion *self = context;
    const convert_plan *plan = &self->plan;
    for (size_t i = 0; i < place->count; i++) {
        const case_note *ahead =
            i + SEEN_LOOK_AHEAD < place->count ? place->results[i + SEEN_LOOK_AHEAD].note : NULL;
        if (ahead)
            seen_set_prefetch(&self->seen, ahead->hash);
        const result *row = &place->results[i];
        case_note *note = row->note;
        /* A later copy may have a better answer, so one rejected for its answer hides none. */
        if (plan->is_unique && is_chosen(plan, row) && !has_unwritable_answer(plan, row) &&
            !seen_set_add(&self->seen, note->hash, &note->is_duplicate))
            return fail_memory(why);
        if (plan->cases_per_file > 0 && disposition_of(plan, row) == ROW_WRITTEN)
            note->starts_file = self->chosen++ % plan->cases_per_file == 0;
    }
    return true;
}

/* An output block while a worker makes it. */
typedef struct block_builder {
    const conversion *run;
    unsigned worker;
    buffer *block;
    block_header head;
    size_t frame_start; /* after its head */
    uint64_t frame_cases;
    buffer rejects;
    buffer unrepresentable;
} block_builder;

static void end_frame(block_builder *self)
{
    if (self->frame_cases == 0 || self->block->failed)
        return;
    frame_header head = {self->frame_cases, self->block->length - self->frame_start};
    memcpy(self->block->bytes + self->frame_start - sizeof head, &head, sizeof head);
    self->frame_cases = 0;
}

static bool may_nest_a_case(const case_style *style, const kept_value *values)
{
    static const char *const keys[] = {"root\"", "root'", "tree\"", "tree'", "input\"", "input'"};
    for (size_t i = 0; values && style->format == FORMAT_JSON && i < style->kept->count; i++)
        for (size_t k = 0; values[i].is_json && values[i].text.length > 0 &&
                           closer_of(*values[i].text.at) && k < COUNT_OF(keys);
             k++)
            if (span_contains(values[i].text, keys[k]))
                return true;
    return false;
}

static bool render_case(block_builder *self, const result *row, arena *scratch, failure *why)
{
    const convert_plan *plan = &self->run->plan;
    const case_note *note = row->note;
    if (note->starts_file)
        end_frame(self);
    if (self->frame_cases++ == 0) {
        (void)buffer_push(self->block, sizeof(frame_header));
        self->frame_start = self->block->length;
    }
    self->head.counts.nested_cases += may_nest_a_case(&plan->style, row->origin->record.kept);
    written_case written = {
        .tree = note->entries.at ? NULL : &row->tree->board,
        .x_node = note->entries.at ? 0 : row->tree->x,
        .entries = note->entries,
        .n = row->game.n,
        .x = row->game.x,
        .expected = plan->fixes_answers ? answer_of(blue_wins(&row->game)) : row->expected,
        .answer_text = row->origin->answer,
        .id = row->id,
        .origin = row->origin->record,
    };
    return case_append(&plan->style, &written, scratch, self->block) || fail_memory(why);
}

static void render_reject(block_builder *self, const section *place, size_t index, arena *scratch)
{
    result row = place->results[index];
    section alone = section_of_one(place, index, &row);
    if (!is_rejected_by_status(&self->run->plan, &row)) {
        row.cause = span_of(why_unrepresentable(&self->run->plan, &row));
        row.status = TREECOLOR_STATUS_CONSTRAINT;
        if (self->head.counts.unrepresentable++ == 0)
            problem_append(&alone, &row, &self->unrepresentable);
    }
    if (self->run->rejects)
        reject_line_append(&alone, &row, scratch, &self->rejects);
}

static bool render_section(block_builder *self, const section *place, failure *why)
{
    arena *scratch = &self->run->scratch[self->worker];
    for (size_t i = 0; i < place->count; i++, arena_reset(scratch)) {
        row_disposition disposition = disposition_of(&self->run->plan, &place->results[i]);
        self->head.counts.by_disposition[disposition]++;
        if (disposition == ROW_REJECTED)
            render_reject(self, place, i, scratch);
        if (disposition == ROW_WRITTEN && !render_case(self, &place->results[i], scratch, why))
            return false;
    }
    return !(scratch->failed || self->rejects.failed || self->unrepresentable.failed) ||
           fail_memory(why);
}

static bool end_block(block_builder *self, failure *why)
{
    buffer *block = self->block;
    end_frame(self);
    self->head.frames_end = block->length;
    buffer_append(block, self->rejects.bytes, self->rejects.length);
    self->head.rejects_end = block->length;
    memcpy(block->bytes, &self->head, sizeof self->head);
    buffer_append(block, self->unrepresentable.bytes, self->unrepresentable.length);
    return !block->failed || fail_memory(why);
}

static bool render_batch(void *context, const section *sections, size_t count, unsigned worker,
                         buffer *block, failure *why)
{
    block_builder self = {.run = context, .worker = worker, .block = block};
    output_compress(self.run->to->out);
    output_compress(self.run->rejects);
    bool is_rendered = buffer_push(block, sizeof self.head) || fail_memory(why);
    for (size_t i = 0; i < count && is_rendered; i++)
        is_rendered = render_section(&self, &sections[i], why);
    is_rendered = is_rendered && end_block(&self, why);
    buffer_free(&self.rejects);
    buffer_free(&self.unrepresentable);
    return is_rendered;
}

static bool write_block(void *context, span block, failure *why)
{
    conversion *self = context;
    const block_header *head = (const void *)block.at;
    for (size_t at = sizeof *head; at < head->frames_end;) {
        frame_header next;
        memcpy(&next, block.at + at, sizeof next);
        if (!destination_write(self->to, next.cases,
                               (span){block.at + at + sizeof next, next.length}, why))
            return false;
        at += sizeof next + next.length;
    }
    span rejects = span_between(block.at + head->frames_end, block.at + head->rejects_end);
    if (rejects.length > 0 && !output_write(self->rejects, rejects, why))
        return false;
    if (self->counts.unrepresentable == 0)
        buffer_append(&self->first_unrepresentable, span_end(rejects),
                      block.length - head->rejects_end);
    self->counts.unrepresentable += head->counts.unrepresentable;
    self->counts.nested_cases += head->counts.nested_cases;
    for (size_t disposition = 0; disposition < DISPOSITION_COUNT; disposition++)
        self->counts.by_disposition[disposition] += head->counts.by_disposition[disposition];
    return !self->first_unrepresentable.failed || fail_memory(why);
}

bool conversion_start(conversion *self, destination *to, output *rejects, consumer *sink,
                      failure *why)
{
    *self =
        (conversion){.plan = *to->plan, .to = to, .rejects = rejects, .key = siphash_random_key()};
    self->plan.style.escaping.is_for_terminal = output_is_terminal(to->out);
    *sink = (consumer){
        .context = self,
        .inspect = inspect_case,
        .wants_tree = wants_tree,
        .choose = self->plan.is_unique || self->plan.cases_per_file > 0 ? choose_cases : NULL,
        .render = render_batch,
        .deliver = write_block};
    self->scratch = calloc(self->plan.threads, sizeof *self->scratch);
    return self->scratch || fail_memory(why);
}

void conversion_free(conversion *self)
{
    for (unsigned worker = 0; self->scratch && worker < self->plan.threads; worker++)
        arena_free(&self->scratch[worker]);
    free(self->scratch);
    seen_set_free(&self->seen);
    buffer_free(&self->first_unrepresentable);
}
