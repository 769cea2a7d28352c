#include "parse/json/records.h"

#include "base/name_set.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/json/table.h"

#define CAUSE_TOO_DEEP "the JSON is nested deeper than 256"

void json_records_start(json_records *self, const parse_rules *rules)
{
    memset(self, 0, offsetof(json_records, store));
    self->rules = rules;
    self->scopes.length = self->store.saved.length = self->verdict_names.length = 0;
    json_rows_start(&self->rows);
}

void json_records_resume(json_records *self, const window *view, record_list *out)
{
    self->store.view = view;
    self->store.memory = out->memory;
    self->rows.out = out;
}

static size_t depth_of(const json_records *self)
{
    return self->scopes.length / sizeof(scope);
}

static scope *scope_at(const json_records *self, size_t index)
{
    return (scope *)self->scopes.bytes + index;
}

/* The scope so many levels out from the innermost, or NULL. */
static scope *outward(const json_records *self, size_t levels)
{
    return self->scopes.length > levels * sizeof(scope)
               ? (scope *)(self->scopes.bytes + self->scopes.length) - 1 - levels
               : NULL;
}

static bool is_too_long(const json_records *self, uint64_t start, uint64_t end)
{
    return end - start > self->rules->max_record;
}

/* Whether the next value of this list could be the tree of a [tree, n, x]. */
static bool may_start_triple(const json_records *self, size_t index, uint64_t values)
{
    const scope *list = scope_at(self, index);
    return list->kind == JSON_LIST && list->values == values && list->role == KEY_OTHER &&
           !list->is_positional && (index == 0 || scope_at(self, index - 1)->role != FIELD_DATA);
}

/* A list's first value says whether it is such a tree. */
static bool may_become_tree(const json_records *self, size_t index)
{
    return index > 0 && scope_at(self, index)->kind == JSON_LIST &&
           scope_at(self, index)->values == 0 && may_start_triple(self, index - 1, 1);
}

bool json_records_is_between(const json_records *self)
{
    for (size_t i = 0; i < depth_of(self); i++)
        if (scope_at(self, i)->is_positional || may_become_tree(self, i))
            return false;
    return self->open_objects == 0;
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

static const char *cause_for_suspect(const json_records *self, span name)
{
    return arena_printf(
               self->store.memory,
               "the string under '%s' seems to hold cases; --field input=NAME reads such a string",
               excerpt_of(name).text)
        .at;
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
        may_start_triple(self, depth_of(self) - 1, 0)) {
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

static record too_large(uint64_t line, const char *cause)
{
    return record_problem(line, TREECOLOR_STATUS_TOO_LARGE, cause);
}

/* Reads an object that is a table, and returns whether it is one. */
static bool read_table(json_records *self, scope *closed, uint64_t end)
{
    const field_set *own = &closed->own;
    bool has_rows = is_field_set(own, FIELD_COLUMNS) &&
                    (is_field_set(own, FIELD_DATA) || closed->has_data_first) &&
                    !closed->holds_record;
    key body = is_field_set(own, KEY_TREE) ? KEY_TREE : KEY_INPUT;
    bool may_have_columns = is_field_set(own, body) && own->values[body].kind >= JSON_LIST &&
                            !own->cause && !closed->holds_record &&
                            (!is_field_set(own, KEY_X) || own->values[KEY_X].kind >= JSON_LIST);
    bool is_readable = !is_too_long(self, closed->start, end) && !closed->is_too_deep;
    if (!has_rows && !(may_have_columns && is_readable &&
                       is_json_column(body, field_source(&self->store, own, body))))
        return false;

    json_rows_dismiss(&self->rows, closed->doubt_mark);
    json_table table = {self->rules, &self->rows, closed->line, false};
    if (!is_readable || (has_rows && !is_field_set(own, FIELD_DATA))) {
        record row = is_readable ? record_problem(closed->line, TREECOLOR_STATUS_SYNTAX,
                                                  "the columns must come before the data")
                                 : too_large(closed->line, CAUSE_TOO_LONG);
        json_rows_add(&self->rows, &row);
    } else if (has_rows) {
        json_table_by_row(&table, field_source(&self->store, own, FIELD_COLUMNS),
                          field_source(&self->store, own, FIELD_DATA));
    } else {
        span columns[KEY_COUNT];
        for (key name = KEY_TREE; name <= KEY_INPUT; name++)
            columns[name] = field_source(&self->store, own, name);
        json_table_by_column(&table, columns);
    }
    closed->holds_record = true;
    closed->holds_unanswered = table.has_unanswered;
    return true;
}

static record row_of(json_records *self, const scope *closed, uint64_t end, key *rank)
{
    *rank = KEY_OTHER;
    if (closed->is_too_deep)
        return too_large(closed->line, CAUSE_TOO_DEEP);
    if (is_too_long(self, closed->start, end))
        return too_large(closed->line, CAUSE_TOO_LONG);
    return record_of_object(&self->store, &closed->own, closed->line, rank);
}

#define CAUSE_LOOSE_ANSWER \
    "this answer stands beside records and not in one; give each record its own"

/* For an object that holds records, and is none. */
static void lend_fields(json_records *self, scope *closed, uint64_t end)
{
    key rank;
    record lender = row_of(self, closed, end, &rank);
    record *held = &self->rows.held;
    if (closed->holds_one_directly && self->rows.is_holding) {
        if (rank == self->held_rank && answer_parse(lender.answer) != answer_parse(held->answer))
            record_spoil(held, TREECOLOR_STATUS_SYNTAX, key_given_twice(rank));
        held->id = held->id.at ? held->id : lender.id;
        held->answer = rank < self->held_rank ? lender.answer : held->answer;
        closed->holds_unanswered = !held->answer.at;
    } else if (rank != KEY_OTHER && closed->holds_unanswered &&
               (closed->own.values[rank].kind >= JSON_LIST ||
                is_verdict(answer_parse(lender.answer)))) {
        json_rows_doubt(
            &self->rows,
            record_problem(closed->line, TREECOLOR_STATUS_MISSING_FIELD, CAUSE_LOOSE_ANSWER), false,
            0);
    }
}

/* Within an object a [tree, n, x] may be part of a record, so its row waits. Any other list of
 * lists there is nothing. */
static void add_triple(json_records *self, scope *closed, uint64_t end)
{
    const field_set *own = &closed->own;
    if (closed->values > 4 || !is_field_set(own, KEY_X) || own->values[KEY_N].kind != JSON_WORD ||
        own->values[KEY_X].kind != JSON_WORD)
        return;
    key rank;
    record row = row_of(self, closed, end, &rank);
    for (size_t i = 0; i < depth_of(self); i++)
        if (scope_at(self, i)->kind == JSON_OBJECT && scope_at(self, i)->has_names)
            record_spoil(&row, TREECOLOR_STATUS_MISSING_FIELD,
                         "this row is not read by position, since its table may have a header; "
                         "name that columns, and the rows data");
    json_rows_doubt(&self->rows, row, false, 0);
    closed->holds_triple = true;
    closed->holds_unanswered = rank == KEY_OTHER;
}

static void add_record(json_records *self, scope *closed, scope *owner, uint64_t end)
{
    key rank;
    record row = row_of(self, closed, end, &rank);
    json_rows_dismiss(&self->rows, closed->doubt_mark);
    if (owner && owner->kind == JSON_OBJECT && !owner->holds_record && !closed->holds_record) {
        json_rows_hold(&self->rows, &row);
        self->held_rank = rank;
        owner->holds_one_directly = true;
    } else {
        json_rows_add(&self->rows, &row);
    }
    closed->holds_record = true;
    closed->holds_unanswered |= rank == KEY_OTHER;
}

/* For a value that is no record, and that holds neither one nor a doubt. */
static void add_doubt(json_records *self, const scope *closed, const scope *owner, uint64_t end)
{
    bool is_like_record = closed->own.likeness == LIKE_A_RECORD || closed->suspect_length > 0;
    bool is_element =
        closed->kind == JSON_OBJECT
            ? !owner || owner->kind == JSON_LIST
            : self->open_objects == 0 && closed->role == KEY_OTHER && closed->values > 0;
    if (!is_like_record && !is_element)
        return;
    key rank;
    record row = closed->is_too_deep && !is_like_record ? (record){.line = closed->line}
                                                        : row_of(self, closed, end, &rank);
    if (closed->suspect_length > 0)
        record_spoil(&row, TREECOLOR_STATUS_MISSING_FIELD,
                     cause_for_suspect(self, (span){closed->suspect, closed->suspect_length}));
    else if (!is_like_record)
        record_spoil(&row, TREECOLOR_STATUS_MISSING_FIELD,
                     "this stands among records, but holds none" NEEDS_KEYS);
    bool has_sibling = owner ? owner->holds_record || owner->holds_triple : self->has_had_record;
    json_rows_doubt(&self->rows, row, !is_like_record && !has_sibling,
                    owner ? owner->doubt_mark : 0);
}

static void add_rows_for(json_records *self, scope *closed, scope *owner, uint64_t end)
{
    if (closed->is_positional && self->open_objects > 0)
        add_triple(self, closed, end);
    else if (closed->own.likeness == A_RECORD)
        add_record(self, closed, owner, end);
    else if ((closed->holds_record || closed->holds_triple) && closed->kind == JSON_OBJECT)
        lend_fields(self, closed, end);
    else if (closed->holds_unanswered && closed->has_verdict)
        json_rows_doubt(
            &self->rows,
            record_problem(closed->line, TREECOLOR_STATUS_MISSING_FIELD, CAUSE_LOOSE_ANSWER), false,
            0);
    else if (!closed->holds_record && !json_rows_has_sure_doubt(&self->rows, closed->doubt_mark))
        add_doubt(self, closed, owner, end);
    if (closed->holds_one_directly)
        json_rows_release(&self->rows);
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
    if (closed->kind == JSON_LIST && !closed->holds_record && !closed->holds_triple)
        json_rows_dismiss_lonely(&self->rows, closed->doubt_mark);

    bool is_input = is_input_role(closed->role);
    if (closed->kind == JSON_LIST || !read_table(self, closed, end)) {
        if (closed->kind == JSON_OBJECT)
            scope_join_fields(closed, is_too_long(self, closed->start, end) ? NULL : &self->store);
        if (!is_input)
            add_rows_for(self, closed, owner, end);
    }
    if (is_input && closed->holds_one_directly)
        json_rows_release(&self->rows);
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
    json_rows_doubt(&self->rows, too_large(line, CAUSE_TOO_DEEP), false, 0);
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
        if (is_field && open->start < needed)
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
