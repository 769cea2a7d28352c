#include "parse/json/records.h"

#include "base/name_set.h"
#include "parse/array.h"
#include "parse/json/closing.h"
#include "parse/json/table.h"

void json_records_start(json_records *self, const parse_rules *rules)
{
    memset(self, 0, offsetof(json_records, store));
    self->rules = rules;
    self->scopes.length = self->store.saved.length = self->verdict_names.length = 0;
    json_rows_start(&self->rows, rules->kept);
}

void json_records_resume(json_records *self, const window *view, record_list *out)
{
    self->store.view = view;
    self->store.memory = out->memory;
    self->rows.out = out;
}

/* Whether the next value of this list could be the tree of a [tree, n, x]. */
static bool may_start_triple(const scope *list, uint64_t values)
{
    return list->kind == JSON_LIST && list->values == values && list->role == KEY_OTHER &&
           !list->is_positional && !list->is_in_table;
}

/* A list's first value says whether it is such a tree. */
static bool may_become_tree(const json_records *self, size_t index)
{
    return index > 0 && scope_at(self, index)->kind == JSON_LIST &&
           scope_at(self, index)->values == 0 && may_start_triple(scope_at(self, index - 1), 1);
}

void json_records_name(json_records *self, span name)
{
    scope_name_next(outward(self, 0), key_named(&self->rules->names, name), name);
}

void json_records_open(json_records *self, json_kind kind, uint64_t start, uint64_t line)
{
    unsigned role = depth_of(self) > 0 ? scope_take_role(outward(self, 0)) : KEY_OTHER;
    scope *opened = buffer_push(&self->scopes, sizeof *opened);
    if (!opened)
        return;
    memset(opened, 0, offsetof(scope, own.values));
    fields_clear(&opened->inner);
    opened->kind = kind;
    opened->role = role;
    opened->is_positional = kind == JSON_LIST && is_input_role(role);
    opened->next_role = opened->is_positional ? KEY_TREE : KEY_OTHER;
    opened->is_in_table =
        role == FIELD_DATA || (depth_of(self) > 1 && outward(self, 1)->is_in_table);
    opened->start = start;
    opened->line = line;
    opened->doubt_mark = json_rows_mark(&self->rows);
    opened->names_mark = self->verdict_names.length;
    self->open_objects += kind == JSON_OBJECT;
}

/* How like a record an object is, if its tree or `input` has this value. */
static likeness likeness_from(const json_records *self, unsigned role, json_value value)
{
    if (value.kind == JSON_LIST || is_too_long(self, value.text.start, value.text.end))
        return A_RECORD;
    if (value.kind != JSON_STRING)
        return LIKE_A_RECORD;
    span text = window_span(self->store.view, value.text);
    bool has_bracket = memchr(text.at, '[', text.length) || memchr(text.at, '{', text.length);
    return has_bracket || (role == KEY_TREE && starts_like_array(text)) ? A_RECORD : LIKE_A_RECORD;
}

/* Only a short one is sure to be in view. */
static span short_text(const json_records *self, json_value value)
{
    return value.text.end - value.text.start <= strlen("false")
               ? window_span(self->store.view, value.text)
               : span_of("");
}

/* A value under an unknown key, or in a list or a column there, may still deserve a mention. */
static void note_unread(json_records *self, json_value value, string_signs signs)
{
    scope *owner = outward(self, 0);
    bool is_in_list = owner->kind == JSON_LIST;
    owner->has_other_list |= signs.starts_array;
    owner->has_verdict |= is_in_list && answer_of_word(short_text(self, value));
    owner->has_names |= is_in_list && value.kind == JSON_STRING;
    bool is_in_column = is_in_list || (owner->name_length > 0 && is_digit(*owner->name));
    scope *named = is_in_column && outward(self, 1) ? outward(self, 1) : owner;
    span name =
        named->name_length > 0 ? (span){named->name, named->name_length} : span_of("a list");
    if (signs.holds_case && named->suspect_length == 0) {
        named->suspect_length = (uint8_t)name.length;
        memcpy(named->suspect, name.at, name.length);
    }
    if (signs.holds_case && is_in_list)
        json_rows_doubt(&self->rows,
                        record_problem(owner->line, TREECOLOR_STATUS_MISSING_FIELD,
                                       cause_for_suspect(self, name)),
                        !owner->holds_record, owner->doubt_mark);
    if (named->kind == JSON_OBJECT && named->next_role == KEY_OTHER &&
        could_be_answer(name, short_text(self, value)))
        name_set_add(&self->verdict_names, name);
}

/* Before the first value of a list: it may be a tree in a string, or the first entry of one. */
static void notice_triple(json_records *self, json_value value, string_signs signs)
{
    scope *owner = outward(self, 0);
    if (signs.starts_array && !signs.holds_case && self->open_objects == 0 &&
        may_start_triple(owner, 0)) {
        owner->is_positional = true;
        owner->next_role = KEY_TREE;
    } else if (may_become_tree(self, depth_of(self) - 1) &&
               (value.kind == JSON_WORD || (self->open_objects == 0 && !signs.holds_case))) {
        owner->role = KEY_TREE;
        outward(self, 1)->is_positional = true;
        outward(self, 1)->next_role = KEY_N;
    }
}

void json_records_scalar(json_records *self, json_value value, string_signs signs)
{
    scope *owner = outward(self, 0);
    if (!owner)
        return;
    if (owner->kind == JSON_LIST && owner->values == 0)
        notice_triple(self, value, signs);
    unsigned role = scope_take_role(owner);
    if (role == KEY_OUTPUT && owner->is_positional && !answer_of_word(short_text(self, value)))
        owner->own.cause =
            "a list of arguments must be [tree, n, x], with at most true or false more";
    if (role >= KEY_OTHER)
        note_unread(self, value, signs);
    else
        scope_take_value(owner, role, value,
                         role == KEY_TREE || is_input_role(role) ? likeness_from(self, role, value)
                                                                 : UNLIKE_A_RECORD,
                         NULL);
}

static void hand_to_owner(json_records *self, const scope *closed, scope *owner, uint64_t end)
{
    json_value value = {.text = {closed->start, end}, .kind = closed->kind};
    unsigned role = closed->role;
    bool is_list = closed->kind == JSON_LIST;
    owner->holds_record |= closed->holds_record;
    owner->holds_unanswered |= closed->holds_unanswered;
    owner->holds_triple |= closed->holds_triple;
    owner->has_names |= is_list && closed->has_names && closed->values > 2;
    owner->has_other_list |= role >= KEY_OTHER && is_list;
    owner->has_data_first |=
        role == KEY_OTHER && is_list && span_is((span){owner->name, owner->name_length}, "data");
    if (closed->holds_record && is_input_role(role)) /* whose text has been let go */
        value = (json_value){.is_saved = true};
    else if (role == KEY_OTHER || closed->holds_record || (role > KEY_OTHER && !is_list))
        return;
    if (role == FIELD_COLUMNS && !is_too_long(self, closed->start, end) &&
        !json_columns_name_a_tree(self->rules, window_span(self->store.view, value.text)))
        return;
    scope_take_value(owner, role, value, likeness_from(self, role, value), &closed->own);
}

static void settle_verdict_names(json_records *self, const scope *closed)
{
    bool is_aside =
        closed->kind == JSON_OBJECT && !closed->holds_record && !is_input_role(closed->role);
    if (is_aside && is_field_set(&closed->own, KEY_EXPECTED))
        name_set_add(&self->verdict_names, span_of("expected (in a nested object)"));
    span names = buffer_span(&self->verdict_names);
    if (closed->holds_unanswered && closed->kind == JSON_OBJECT)
        name_set_merge(self->rows.out->unread,
                       span_between(names.at + closed->names_mark, span_end(names)));
    if ((closed->holds_record && closed->kind == JSON_OBJECT) || self->open_objects == 0)
        self->verdict_names.length = closed->names_mark;
}

void json_records_close(json_records *self, uint64_t end)
{
    scope *closed = outward(self, 0);
    scope *owner = outward(self, 1);
    self->scopes.length -= sizeof *closed;
    self->open_objects -= closed->kind == JSON_OBJECT;
    json_add_rows(self, closed, owner, end);
    settle_verdict_names(self, closed);
    if (owner)
        hand_to_owner(self, closed, owner, end);
    self->has_had_record |= closed->holds_record;
    if (self->open_objects == 0 && !(owner && owner->is_positional) &&
        json_rows_has_sure_doubt(&self->rows, closed->doubt_mark))
        json_rows_confirm(&self->rows);
}

/* The innermost record around this place gets the row; failing that, the place itself does. */
void json_records_too_deep(json_records *self, uint64_t line)
{
    if (outward(self, 0)->is_too_deep)
        return;
    for (size_t i = 0; i < depth_of(self); i++)
        scope_at(self, i)->is_too_deep = true;
    json_rows_doubt(&self->rows, record_problem(line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_DEEP),
                    false, 0);
}

uint64_t json_records_pause(json_records *self, uint64_t offset)
{
    uint64_t needed = offset;
    for (size_t i = 0; i < depth_of(self); i++) {
        scope *open = scope_at(self, i);
        if (is_too_long(self, open->start, offset))
            continue; /* its text will never be read */
        bool is_field =
            (open->role != KEY_OTHER && !open->holds_record) || may_become_tree(self, i);
        if ((is_field || holds_source(self, open, offset)) && open->start < needed)
            needed = open->start;
        needed =
            save_fields(&self->store, &open->inner, save_fields(&self->store, &open->own, needed));
    }
    fields_saved(&self->store);
    json_rows_pause(&self->rows);
    return needed;
}

void json_records_abandon(json_records *self, record row, uint64_t offset)
{
    for (size_t i = 0; i < depth_of(self); i++) {
        const scope *open = scope_at(self, i);
        if (open->kind != JSON_OBJECT || open->holds_record || open->own.likeness != A_RECORD ||
            is_too_long(self, open->start, offset))
            continue;
        row.id = field_text(&self->store, &open->own, KEY_ID);
        row.origin.source = source_of(self, open, offset);
        json_rows_dismiss(&self->rows, open->doubt_mark);
        break;
    }
    json_rows_dismiss_lonely(&self->rows, 0);
    json_rows_add(&self->rows, &row);
    self->scopes.length = 0;
    self->open_objects = 0;
}

bool json_records_failed(const json_records *self)
{
    return self->scopes.failed || self->verdict_names.failed || self->store.saved.failed ||
           self->store.saving.failed || json_rows_failed(&self->rows);
}

void json_records_free(json_records *self)
{
    buffer_free(&self->scopes);
    buffer_free(&self->verdict_names);
    buffer_free(&self->store.saved);
    buffer_free(&self->store.saving);
    json_rows_free(&self->rows);
}
