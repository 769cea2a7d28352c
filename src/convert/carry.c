#include "convert/carry.h"

#include "base/name_set.h"
#include "base/number.h"
#include "parse/array.h"

typedef struct carrier {
    const convert_plan *plan;
    const result *row;
    carry_notes notes;
    arena *scratch;
    carried_fields made;
} carrier;

/* The nearest field of this name in the lists before `end`, or NULL. */
static const record_field *find_named(const field_list *first, const field_list *end, span name)
{
    for (const field_list *list = first; list != end; list = list->outer)
        for (size_t i = 0; i < list->count; i++)
            if (span_equals(list->of[i].name, name))
                return &list->of[i];
    return NULL;
}

static bool is_added(const convert_plan *plan, span name)
{
    for (size_t i = 0; i < plan->added.count; i++)
        if (span_is(name, field_names[plan->added.fields[i]]))
            return true;
    return false;
}

/* A tree outranks an `input`, and one of our names as we write it outranks its other spellings. */
static bool would_be_misread(const carrier *self, const record_field *field, key_match usual)
{
    if (usual.key >= KEY_INPUT)
        return false;
    bool is_written = usual.key <= KEY_X ||
                      (usual.key == KEY_ID ? self->row->id.length > 0
                                           : answer_to_write(self->plan, self->row) != ANSWER_NONE);
    bool has_our_name = usual.rank == RANK_EXACT && usual.key <= KEY_EXPECTED;
    if (has_our_name && (is_written || self->plan->style.format == FORMAT_CSV))
        return true;
    return !is_written && !field_value_is_blank(field->value);
}

static span free_name_for(const carrier *self, span name)
{
    do
        name = arena_printf(self->scratch, "own_%.*s", (int)name.length, name.at);
    while (name.at && find_named(self->row->origin->record.fields, NULL, name));
    return name;
}

/* What a path of --field finds within a field stays there. But a tree would then be written twice,
 * and an answer would not be dropped, so those become null. */
static void blank_moved_values(const carrier *self, record_field *field)
{
    const parse_rules *rules = self->plan->rules;
    for (const own_name *each = rules->names.of; each < rules->names.of + rules->names.count;
         each++) {
        bool is_moved = each->key == KEY_TREE || each->key == KEY_INPUT ||
                        (each->key == KEY_EXPECTED && !self->plan->style.with_answers);
        path_match start =
            is_moved ? match_path(field->name, own_name_text(each)) : (path_match){0};
        if (start.length == 0 || start.length == each->length)
            continue;
        record_field opened = *field;
        opened.value = field_value_opened(field->value, self->scratch);
        span whole = opened.value.text;
        span found =
            field_find_within(&opened, rest_of_path(own_name_text(each), start), self->scratch)
                .text;
        char *copy = found.at ? arena_take(self->scratch, whole.length + sizeof "null", 1) : NULL;
        if (!copy)
            continue;
        char *end = stpcpy(mempcpy(copy, whole.at, (size_t)(found.at - whole.at)), "null");
        end = mempcpy(end, span_end(found), (size_t)(span_end(whole) - span_end(found)));
        *field =
            (record_field){field->name, .value = {span_between(copy, end), opened.value.is_json}};
    }
}

static void carry_field(carrier *self, record_field field)
{
    const convert_plan *plan = self->plan;
    key_match usual = usual_key(span_trim(field.name));
    bool is_misread = would_be_misread(self, &field, usual);
    bool is_dropped =
        !plan->style.with_answers &&
        (is_answer_key(usual.key) || is_answer_key(key_named(&plan->rules->names, field.name).key));
    if ((is_misread || is_dropped) && field_value_is_blank(field.value))
        return;
    if (is_dropped || !format_holds_fields(plan->style.format)) {
        name_set_add(self->notes.lost, field.name);
        return;
    }
    if (plan->rules->names.has_paths)
        blank_moved_values(self, &field);
    if (is_misread || is_added(plan, field.name)) {
        name_set_add(self->notes.renamed, field.name);
        field.name = free_name_for(self, field.name);
    }
    self->made.of[self->made.count++] = field;
}

/* What stood in the place of an answer but is none, such as a model's reply, outlives a fix. */
static bool is_replaced_text(const carrier *self, const record_field *field)
{
    return self->row->expected == ANSWER_UNREADABLE && self->plan->fixes_answers &&
           is_answer_key(key_named(&self->plan->rules->names, field->name).key);
}

static void carry_all(carrier *self)
{
    const field_list *first = self->row->origin->record.fields;
    for (const field_list *list = first; list; list = list->outer) {
        for (const record_field *each = list->of; each < list->of + list->count; each++) {
            const record_field *nearer = find_named(first, list, each->name);
            self->made.is_answer_json |=
                each->value.is_json && each->value.text.at == self->row->origin->answer.at;
            if (!nearer && (!each->is_read || is_replaced_text(self, each)))
                carry_field(self, *each);
            else if (nearer && !span_equals(nearer->value.text, each->value.text) &&
                     (!each->is_read ||
                      key_named(&self->plan->rules->names, each->name).key == KEY_ID))
                name_set_add(self->notes.lost, each->name);
        }
    }
    input_format format = self->plan->style.format;
    if (!format_holds_fields(format) && self->row->id.length > 0)
        name_set_add(self->notes.lost, span_of("id"));
    if (format == FORMAT_EDGES && answer_to_write(self->plan, self->row) != ANSWER_NONE)
        name_set_add(self->notes.lost, span_of("expected"));
}

static field_value value_of_column(const section *place, const result *row, treecolor_field field,
                                   arena *scratch)
{
    span text = field == TREECOLOR_FIELD_FILE ? place->file : (span){0};
    int64_t value;
    if (field == TREECOLOR_FIELD_MESSAGE && row->cause.length > 0) {
        buffer message = {0};
        field_append(place, row, field, &message);
        text = arena_copy(scratch, buffer_span(&message));
        scratch->failed |= message.failed;
        buffer_free(&message);
    } else if (field_integer(place, row, field, &value)) {
        char *room = arena_take(scratch, NUMBER_ROOM, 1);
        text = room ? span_between(room, field_write_integer(room, field, value)) : text;
    }
    if (!text.at)
        return (field_value){span_of("null"), true};
    return (field_value){text, field_is_literal(field)};
}

carried_fields carry_fields(const convert_plan *plan, const section *place, const result *row,
                            carry_notes notes, arena *scratch)
{
    const kept_names *kept = plan->rules->kept;
    size_t room = plan->added.count + (kept ? kept->count : 0);
    for (const field_list *list = row->origin->record.fields; list && !kept; list = list->outer)
        room += list->count;
    carrier self = {
        plan, row, notes, scratch, {arena_take(scratch, room, sizeof(record_field)), 0, false}};
    if (!self.made.of)
        return self.made;
    if (plan->rules->lists_all_fields)
        carry_all(&self);
    for (size_t i = 0; kept && i < kept->count; i++) {
        record_field field = {kept->from[i], .value = row->origin->kept[i]};
        if (!field.value.text.at)
            continue;
        blank_moved_values(&self, &field);
        self.made.of[self.made.count++] = (record_field){kept->as[i], .value = field.value};
    }
    for (size_t i = 0; i < plan->added.count; i++) {
        treecolor_field field = plan->added.fields[i];
        self.made.of[self.made.count++] = (record_field){
            span_of(field_names[field]), .value = value_of_column(place, row, field, scratch)};
    }
    return self.made;
}

const record_field *carry_into_columns(const case_style *style, carried_fields *fields,
                                       arena *scratch)
{
    size_t width = style->column_count;
    record_field *cells = arena_take_zeroed(scratch, width, sizeof *cells);
    size_t column = 0; /* most records have their fields in the order of the first */
    for (size_t i = 0; cells && i < fields->count; i++) {
        const record_field *each = &fields->of[i];
        size_t tried = 0;
        for (; tried < width; tried++, column = column + 1 < width ? column + 1 : 0)
            if (!cells[column].name.at && span_equals(style->columns[column], each->name))
                break;
        if (tried == width)
            return each;
        cells[column] = *each;
    }
    fields->of = cells;
    fields->count = cells ? width : 0;
    return NULL;
}

/* Whether the key before this colon is `word`. */
static inline bool follows_key(const char *start, const char *colon, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(colon - start) > length + 1 && is_quote(*(colon - length - 2)) &&
           span_is((span){colon - length - 1, length}, word);
}

bool carry_may_nest_a_case(carried_fields fields)
{
    for (size_t i = 0; i < fields.count; i++) {
        span text = fields.of[i].value.text;
        if (!fields.of[i].value.is_json || !closer_of(*text.at))
            continue;
        for (const char *at = text.at;
             (at = memchr(at + 1, ':', (size_t)(span_end(text) - at - 1)));)
            if (follows_key(text.at, at, "root") || follows_key(text.at, at, "tree") ||
                follows_key(text.at, at, "input"))
                return true;
    }
    return false;
}
