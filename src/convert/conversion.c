#include "convert/conversion.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/name_set.h"
#include "base/utf8.h"
#include "batch/checks.h"
#include "convert/carry.h"
#include "parse/instance.h"
#include "parse/json/strict.h"
#include "parse/lines.h"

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
    bool is_conflict;
    bool starts_file;
} case_note;

static void check_text(const field_list *list, arena *kept, result *row)
{
    for (; list; list = list->outer)
        for (const record_field *each = list->of; each < list->of + list->count; each++)
            if (!each->is_read && !(utf8_is_valid(each->name) && utf8_is_valid(each->value.text)))
                refuse_bytes(row, each->name, kept);
}

static bool inspect_case(void *context, instance *solved, result *row, inspection memory)
{
    const conversion *self = context;
    const convert_plan *plan = self->plan;
    bool is_to_array = plan->style.format != FORMAT_EDGES;
    case_note *note = row->note = arena_take(memory.kept, 1, sizeof *note);
    if (!note)
        return false;
    if (plan->rules->lists_all_fields && format_holds_fields(plan->style.format))
        check_text(row->origin->record.fields, memory.kept, row);
    span entries =
        is_to_array || plan->is_unique ? instance_entries(solved, memory.kept) : (span){0};
    *note = (case_note){.entries = is_to_array ? entries : (span){0},
                        .is_binary = solved->kind != INSTANCE_EDGES ||
                                     edge_tree_is_binary(&solved->edges, memory.scratch)};
    return !plan->is_unique ||
           fingerprint_take(self->key, solved, entries, memory.scratch, &note->hash);
}

static bool wants_tree(void *context, const result *row)
{
    (void)context;
    return row->note && !((const case_note *)row->note)->entries.at;
}

/* Choosing */

static bool is_in_slice(const convert_plan *plan, const result *row)
{
    if (!row->shape_hash)
        return true;
    /* hash * SLICE_PARTS / 2^64, in halves */
    uint64_t hash = *row->shape_hash;
    uint64_t part = ((hash >> 32) * SLICE_PARTS + ((hash & UINT32_MAX) * SLICE_PARTS >> 32)) >> 32;
    return part >= plan->slice_start && part < plan->slice_end;
}

/* All but whether the format can hold it. With a counted n, a tree that was cut short would pass
 * for a sound one, so that is never merely filtered. */
static row_disposition disposition_of(const convert_plan *plan, const result *row)
{
    bool is_named = plan->statuses >> row->status & 1;
    if (!is_solved(row->status) || (row->status == TREECOLOR_STATUS_N_MISMATCH && !is_named))
        return ROW_REJECTED;
    if (!is_named || !is_in_slice(plan, row))
        return ROW_FILTERED;
    return ((const case_note *)row->note)->is_duplicate ? ROW_DUPLICATE : ROW_WRITTEN;
}

/* These say why the format cannot hold a solved record, or give no text. */

static span why_not_its_tree(const convert_plan *plan, const result *row)
{
    return plan->style.format != FORMAT_EDGES && !((const case_note *)row->note)->is_binary
               ? span_of(
                     "a node has more than two children, which no array can say; use --to edges")
               : (span){0};
}

static span why_not_the_rest(const convert_plan *plan, const result *row, carried_fields *fields,
                             arena *scratch)
{
    if (plan->style.format == FORMAT_TEXT && answer_to_write(plan, row) == ANSWER_UNREADABLE)
        return span_of(
            "text cannot say an answer that is neither true nor false; use --answers fix "
            "or drop");
    const record_field *further =
        plan->style.format == FORMAT_CSV ? carry_into_columns(&plan->style, fields, scratch) : NULL;
    return further ? arena_printf(scratch,
                                  "csv has the columns of the first record, which lacks '%s'; name "
                                  "all that you need with --keep, or use --to json",
                                  excerpt_of(further->name).text)
                   : (span){0};
}

static void set_columns(conversion *self, carried_fields fields)
{
    span *names = arena_take(&self->columns, fields.count, sizeof *names);
    for (size_t i = 0; names && i < fields.count; i++)
        names[i] = arena_copy(&self->columns, fields.of[i].name);
    self->plan->style.columns = names;
    self->plan->style.column_count = self->columns.failed ? 0 : fields.count;
}

static bool check_if_seen(conversion *self, const result *row, case_note *note)
{
    enum { UNANSWERED = ANSWER_TRUE + 1 };
    unsigned tag = is_verdict(row->expected) ? row->expected : UNANSWERED;
    unsigned first;
    if (!seen_set_add(&self->seen, note->hash, tag, &first))
        return false;
    note->is_duplicate = first != 0;
    note->is_conflict = first != 0 && first != UNANSWERED && tag != UNANSWERED && first != tag;
    return true;
}

static bool choose_case(conversion *self, const section *place, const result *row, arena *scratch)
{
    const convert_plan *plan = self->plan;
    case_note *note = row->note;
    bool has_tree = !why_not_its_tree(plan, row).at;
    carried_fields fields = {0};
    if (plan->style.format == FORMAT_CSV && plan->rules->lists_all_fields && has_tree)
        fields = carry_fields(plan, place, row, (carry_notes){0}, scratch);
    if (self->needs_columns && has_tree) {
        set_columns(self, fields);
        self->needs_columns = false;
    }
    /* A later copy may have a better answer or fewer fields, so this one hides none. */
    if (why_not_the_rest(plan, row, &fields, scratch).at)
        return true;
    if (plan->is_unique && !check_if_seen(self, row, note))
        return false;
    if (plan->cases_per_file > 0 && has_tree && !note->is_duplicate)
        note->starts_file = self->chosen++ % plan->cases_per_file == 0;
    return true;
}

static bool choose_cases(void *context, const section *place, failure *why)
{
    conversion *self = context;
    const convert_plan *plan = self->plan;
    arena *scratch = &self->scratch[plan->threads];
    bool chooses_each = plan->is_unique || plan->cases_per_file > 0;
    for (size_t i = 0; i < place->count && (chooses_each || self->needs_columns); i++) {
        const case_note *ahead =
            i + SEEN_LOOK_AHEAD < place->count ? place->results[i + SEEN_LOOK_AHEAD].note : NULL;
        if (ahead)
            seen_set_prefetch(&self->seen, ahead->hash);
        arena_reset(scratch);
        if (disposition_of(plan, &place->results[i]) == ROW_WRITTEN &&
            !choose_case(self, place, &place->results[i], scratch))
            return fail_memory(why);
    }
    return !(scratch->failed || self->columns.failed) || fail_memory(why);
}

/* Writing */

/* An output block is its header, then frames of cases, and then these texts. */
enum { REJECTS, FIRST_UNREPRESENTABLE, LOST, RENAMED, TEXT_COUNT };

typedef struct block_header {
    conversion_counts counts;
    size_t frames_end;
    size_t lengths[TEXT_COUNT];
} block_header;

/* Stands before each frame: cases that go to one file. */
typedef struct frame_header {
    uint64_t cases;
    size_t length;
} frame_header;

/* An output block while a worker makes it. */
typedef struct block_builder {
    const conversion *run;
    arena *scratch;
    buffer *block;
    block_header head;
    size_t frame_start; /* after its head */
    uint64_t frame_cases;
    buffer texts[TEXT_COUNT];
} block_builder;

static void end_frame(block_builder *self)
{
    if (self->frame_cases == 0 || self->block->failed)
        return;
    frame_header head = {self->frame_cases, self->block->length - self->frame_start};
    memcpy(self->block->bytes + self->frame_start - sizeof head, &head, sizeof head);
    self->frame_cases = 0;
}

/* Returns why the format cannot hold it instead, or no text. */
static span render_case(block_builder *self, const section *place, const result *row)
{
    const convert_plan *plan = self->run->plan;
    const case_note *note = row->note;
    carried_fields fields = carry_fields(
        plan, place, row, (carry_notes){&self->texts[LOST], &self->texts[RENAMED]}, self->scratch);
    span cause = why_not_its_tree(plan, row);
    if (cause.at || (cause = why_not_the_rest(plan, row, &fields, self->scratch)).at)
        return cause;
    if (note->starts_file)
        end_frame(self);
    if (self->frame_cases++ == 0) {
        (void)buffer_push(self->block, sizeof(frame_header));
        self->frame_start = self->block->length;
    }
    /* Otherwise the reader has looked for those keys, and carries no field that holds a case. */
    if (plan->style.format == FORMAT_JSON &&
        (plan->rules->names.given & (1U << KEY_TREE | 1U << KEY_INPUT) || plan->rules->kept))
        self->head.counts.nested_cases += carry_may_nest_a_case(fields);
    written_case written = {
        .tree = note->entries.at ? NULL : &row->tree->board,
        .x_node = note->entries.at ? 0 : row->tree->x,
        .entries = note->entries,
        .n = row->game.n,
        .x = row->game.x,
        .expected = answer_to_write(plan, row),
        .answer_text = {row->origin->answer, fields.is_answer_json},
        .id = {row->id, row->origin->record.is_id_json},
        .fields = fields.of,
        .field_count = fields.count,
    };
    self->block->failed |= !case_append(&plan->style, &written, self->scratch, self->block);
    return (span){0};
}

/* `cause` is no text if the row has its own. */
static void render_reject(block_builder *self, const section *place, size_t index, span cause)
{
    result row = place->results[index];
    section alone = section_of_one(place, index, &row);
    if (cause.at) {
        row.cause = cause;
        row.status = TREECOLOR_STATUS_CONSTRAINT;
        if (self->head.counts.unrepresentable++ == 0)
            problem_append(&alone, &row, &self->texts[FIRST_UNREPRESENTABLE]);
    }
    if (self->run->rejects)
        reject_line_append(&alone, &row, self->scratch, &self->texts[REJECTS]);
}

static void render_section(block_builder *self, const section *place)
{
    for (size_t i = 0; i < place->count && !self->scratch->failed; i++) {
        const result *row = &place->results[i];
        arena_reset(self->scratch);
        row_disposition disposition = disposition_of(self->run->plan, row);
        span cause = disposition == ROW_WRITTEN ? render_case(self, place, row) : (span){0};
        disposition = cause.at ? ROW_REJECTED : disposition;
        self->head.counts.by_disposition[disposition]++;
        if (disposition == ROW_DUPLICATE)
            self->head.counts.conflicts += ((const case_note *)row->note)->is_conflict;
        if (disposition == ROW_REJECTED)
            render_reject(self, place, i, cause);
    }
}

static bool render_batch(void *context, const section *sections, size_t count, unsigned worker,
                         buffer *block, failure *why)
{
    const conversion *run = context;
    block_builder self = {run, &run->scratch[worker], .block = block};
    if (!buffer_push(block, sizeof self.head))
        return fail_memory(why);
    for (size_t i = 0; i < count; i++)
        render_section(&self, &sections[i]);
    end_frame(&self);
    self.head.frames_end = block->length;
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        self.head.lengths[i] = self.texts[i].length;
        buffer_append(block, self.texts[i].bytes, self.texts[i].length);
        block->failed |= self.texts[i].failed;
        buffer_free(&self.texts[i]);
    }
    memcpy(block->bytes, &self.head, sizeof self.head);
    return !(block->failed || self.scratch->failed) || fail_memory(why);
}

static void merge_counts(conversion_counts *total, const conversion_counts *more)
{
    for (size_t i = 0; i < DISPOSITION_COUNT; i++)
        total->by_disposition[i] += more->by_disposition[i];
    total->unrepresentable += more->unrepresentable;
    total->conflicts += more->conflicts;
    total->nested_cases += more->nested_cases;
}

static bool write_block(void *context, span block, failure *why)
{
    conversion *self = context;
    const block_header *head = (const void *)block.at;
    size_t at = sizeof *head;
    while (at < head->frames_end) {
        frame_header next;
        memcpy(&next, block.at + at, sizeof next);
        if (!destination_write(self->to, next.cases,
                               (span){block.at + at + sizeof next, next.length}, why))
            return false;
        at += sizeof next + next.length;
    }
    span texts[TEXT_COUNT];
    for (size_t i = 0; i < TEXT_COUNT; at += head->lengths[i++])
        texts[i] = (span){block.at + at, head->lengths[i]};
    if (texts[REJECTS].length > 0 && !output_write(self->rejects, texts[REJECTS], why))
        return false;
    if (self->counts.unrepresentable == 0)
        buffer_append(&self->first_unrepresentable, texts[FIRST_UNREPRESENTABLE].at,
                      texts[FIRST_UNREPRESENTABLE].length);
    name_set_merge(&self->lost, texts[LOST]);
    name_set_merge(&self->renamed, texts[RENAMED]);
    merge_counts(&self->counts, &head->counts);
    return !(self->first_unrepresentable.failed || self->lost.failed || self->renamed.failed) ||
           fail_memory(why);
}

/* Those that are known before any record is. */
static void set_named_columns(conversion *self)
{
    const kept_names *kept = self->plan->rules->kept;
    record_field named[MOST_KEPT + FIELD_COUNT];
    size_t count = 0;
    for (size_t i = 0; kept && i < kept->count; i++)
        named[count++].name = kept->as[i];
    for (size_t i = 0; i < self->plan->added.count; i++)
        named[count++].name = span_of(field_names[self->plan->added.fields[i]]);
    set_columns(self, (carried_fields){named, count, false});
}

bool conversion_start(conversion *self, convert_plan *plan, destination *to, output *rejects,
                      consumer *sink, failure *why)
{
    *self = (conversion){.plan = plan,
                         .to = to,
                         .rejects = rejects,
                         .key = siphash_random_key(),
                         .needs_columns =
                             plan->style.format == FORMAT_CSV && plan->rules->lists_all_fields,
                         .scratch = calloc(plan->threads + 1, sizeof *self->scratch)};
    plan->style.escaping.is_for_terminal = output_is_terminal(to->out);
    set_named_columns(self);
    bool needs_order = plan->is_unique || plan->cases_per_file > 0 || self->needs_columns;
    *sink = (consumer){.context = self,
                       .inspect = inspect_case,
                       .wants_tree = wants_tree,
                       .choose = needs_order ? choose_cases : NULL,
                       .render = render_batch,
                       .deliver = write_block};
    return (self->scratch && !self->columns.failed) || fail_memory(why);
}

void conversion_free(conversion *self)
{
    for (unsigned i = 0; self->scratch && i <= self->plan->threads; i++)
        arena_free(&self->scratch[i]);
    free(self->scratch);
    arena_free(&self->columns);
    seen_set_free(&self->seen);
    buffer_free(&self->first_unrepresentable);
    buffer_free(&self->lost);
    buffer_free(&self->renamed);
}
