#include "parse/json/records.h"

#include "parse/array.h"
#include "parse/json/string.h"

enum { MOST_DOUBTS = 1000, SMALL_FIELD = 64 << 10 };

#define CAUSE_TOO_DEEP "the JSON is nested deeper than 256"

typedef enum likeness {
    UNLIKE_A_RECORD,
    LIKE_A_RECORD, /* it gets a row, unless it lies inside a record or holds one */
    A_RECORD
} likeness;

typedef struct field_set {
    unsigned given; /* a bit for each key */
    likeness likeness;
    const char *cause; /* of a `syntax` row, or NULL */
    json_value values[KEY_COUNT];
} field_set;

typedef struct scope {
    json_kind kind;
    key role;      /* what it is to the scope around it */
    key next_role; /* what its next value is to it */
    uint64_t start;
    uint64_t line;
    uint64_t doubts_before;
    bool has_other_list;
    bool holds_record;
    bool is_too_deep;
    field_set own;
    field_set inner; /* from its `input` or `args` */
} scope;

void json_records_start(json_records *self, uint64_t max_record)
{
    memset(self, 0, offsetof(json_records, scopes));
    self->max_record = max_record;
    self->scopes.length = self->doubts.length = self->saved.length = 0;
    arena_reset(&self->doubt_text);
}

static bool has(const field_set *fields, key name)
{
    return fields->given >> name & 1;
}

static bool is_input(key role)
{
    return role == KEY_INPUT || role == KEY_ARGS;
}

static size_t depth_of(const json_records *self)
{
    return self->scopes.length / sizeof(scope);
}

static scope *scope_at(const json_records *self, size_t index)
{
    return (scope *)self->scopes.bytes + index;
}

static scope *innermost(const json_records *self)
{
    return depth_of(self) > 0 ? scope_at(self, depth_of(self) - 1) : NULL;
}

static bool is_too_long(const json_records *self, uint64_t start, uint64_t end)
{
    return end - start > self->max_record;
}

/* The value's text, unescaped, where it lasts as long as the records do. */
static span text_of(const json_records *self, const field_set *fields, key name)
{
    if (!has(fields, name))
        return (span){0};
    const json_value *value = &fields->values[name];
    if (value->kind >= JSON_LIST && name != KEY_TREE && name != KEY_ID)
        return span_of(value->kind == JSON_LIST ? "[...]" : "{...}");
    size_t length = (size_t)(value->text.end - value->text.start);
    span text = value->is_saved ? (span){buffer_span(&self->saved).at + value->text.start, length}
                                : window_span(self->view, value->text);
    if (value->kind == JSON_WORD && is_no_value(text))
        return (span){0};
    if (!value->has_escapes)
        return value->is_saved ? arena_copy(self->out->memory, text) : text;
    char *unescaped = arena_take(self->out->memory, length, 1);
    return unescaped ? json_unescape(text, unescaped) : (span){0};
}

static record record_of(const json_records *self, const field_set *fields, uint64_t line)
{
    span texts[KEY_COUNT];
    for (key name = KEY_TREE; name <= KEY_INPUT; name++)
        texts[name] = text_of(self, fields, name);
    bool is_text = !texts[KEY_TREE].at && texts[KEY_INPUT].at;
    const json_value *body = &fields->values[KEY_TREE];
    bool is_in_view = texts[KEY_TREE].at && !body->is_saved && !body->has_escapes;
    record made = {.kind = is_text ? RECORD_TEXT : RECORD_ARRAY,
                   .body = texts[is_text ? KEY_INPUT : KEY_TREE],
                   .limit = is_in_view ? self->view->end : NULL,
                   .n = texts[KEY_N],
                   .x = texts[KEY_X],
                   .id = texts[KEY_ID],
                   .answer = choose_answer(texts),
                   .cause = fields->cause,
                   .line = line};
    if (!made.cause && texts[KEY_TREE].at && body->kind == JSON_WORD)
        made.cause = "the tree must be an array, in brackets or in a string";
    if (made.cause) {
        made.kind = RECORD_PROBLEM;
        made.status = TREECOLOR_STATUS_SYNTAX;
    }
    return made;
}

static record with_text_in(arena *memory, record moved)
{
    span *texts[] = {&moved.body, &moved.n, &moved.x, &moved.id, &moved.answer};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i]->at)
            *texts[i] = arena_copy(memory, *texts[i]);
    moved.limit = NULL;
    return moved;
}

static uint64_t doubts_so_far(const json_records *self)
{
    return self->doubts_settled + self->doubts.length / sizeof(record);
}

static void add_row(json_records *self, const record *row)
{
    record_add(self->out, row);
    self->rows++;
}

static void confirm_doubts(json_records *self)
{
    for (size_t at = 0; at < self->doubts.length; at += sizeof(record)) {
        record row = with_text_in(self->out->memory, *(const record *)(self->doubts.bytes + at));
        add_row(self, &row);
        self->doubts_settled++;
    }
    self->doubts.length = 0;
    arena_reset(&self->doubt_text);
}

static void dismiss_doubts_inside(json_records *self, const scope *around)
{
    uint64_t kept = around->doubts_before > self->doubts_settled
                        ? around->doubts_before - self->doubts_settled
                        : 0;
    self->doubts.length = (size_t)kept * sizeof(record);
}

static void add_doubt(json_records *self, record row)
{
    row = with_text_in(&self->doubt_text, row);
    buffer_append(&self->doubts, &row, sizeof row);
    if (self->open_objects == 0 || self->doubts.length >= MOST_DOUBTS * sizeof row)
        confirm_doubts(self);
}

static void raise_likeness(field_set *fields, likeness to)
{
    if (fields->likeness < to)
        fields->likeness = to;
}

static bool has_bracket(span text)
{
    return memchr(text.at, '[', text.length) || memchr(text.at, '{', text.length);
}

/* How like a record an object is, if its tree or `input` has this value. */
static likeness likeness_from(const json_records *self, key role, json_value value)
{
    if (value.kind == JSON_LIST || is_too_long(self, value.text.start, value.text.end))
        return A_RECORD;
    if (value.kind != JSON_STRING)
        return LIKE_A_RECORD;
    span text = window_span(self->view, value.text);
    return has_bracket(text) || (role == KEY_TREE && starts_like_array(text)) ? A_RECORD
                                                                              : LIKE_A_RECORD;
}

/* Keeps the better of `input` and `args`. */
static void offer_input(scope *owner, const field_set *offered)
{
    if (offered->likeness == A_RECORD && owner->inner.likeness == A_RECORD)
        owner->own.cause = key_given_twice(KEY_TREE);
    else if (offered->likeness >= owner->inner.likeness)
        owner->inner = *offered;
    raise_likeness(&owner->own, LIKE_A_RECORD);
}

/* Notes that the scope's next value has come, and what the one after will be. */
static key take_role(scope *owner)
{
    key role = owner->next_role;
    if (role != KEY_OTHER && has(&owner->own, role))
        owner->own.cause = key_given_twice(role);
    if (owner->kind == JSON_LIST && is_input(owner->role)) {
        if (role == KEY_OTHER)
            owner->own.cause = "the list of arguments must be [tree, n, x], with nothing more";
        owner->next_role = role < KEY_X ? role + 1 : KEY_OTHER;
    }
    return role;
}

static void set_field(field_set *fields, key name, json_value value)
{
    fields->given |= 1U << name;
    fields->values[name] = value;
}

void json_records_scalar(json_records *self, json_value value)
{
    scope *owner = innermost(self);
    key role = owner ? take_role(owner) : KEY_OTHER;
    if (role == KEY_OTHER)
        return;
    if (!is_input(role)) {
        set_field(&owner->own, role, value);
        if (role == KEY_TREE)
            raise_likeness(&owner->own, likeness_from(self, role, value));
        return;
    }
    field_set text = {.likeness = likeness_from(self, role, value)};
    if (value.kind == JSON_STRING)
        set_field(&text, KEY_INPUT, value);
    set_field(&owner->own, role, (json_value){.kind = JSON_LIST}); /* only to notice a repeat */
    offer_input(owner, &text);
}

void json_records_note_array(json_records *self)
{
    if (depth_of(self) > 0 && innermost(self)->next_role == KEY_OTHER)
        innermost(self)->has_other_list = true;
}

key json_records_role(const json_records *self)
{
    return depth_of(self) > 0 ? innermost(self)->next_role : KEY_OTHER;
}

void json_records_name(json_records *self, key name)
{
    innermost(self)->next_role = name;
}

void json_records_open(json_records *self, json_kind kind, uint64_t start, uint64_t line)
{
    key role = depth_of(self) > 0 ? take_role(innermost(self)) : KEY_OTHER;
    scope *opened = buffer_push(&self->scopes, sizeof *opened);
    if (!opened)
        return;
    memset(opened, 0, offsetof(scope, own.values));
    memset(&opened->inner, 0, offsetof(field_set, values));
    opened->kind = kind;
    opened->role = role;
    opened->next_role = kind == JSON_LIST && is_input(role) ? KEY_TREE : KEY_OTHER;
    opened->start = start;
    opened->line = line;
    opened->doubts_before = doubts_so_far(self);
    self->open_objects += kind == JSON_OBJECT;
}

/* Joins an object's fields with those of its `input`, unless it has a tree of its own. */
static void join_fields(const json_records *self, scope *closed, uint64_t end)
{
    field_set *own = &closed->own;
    const field_set *inner = &closed->inner;
    own->given &= ~(1U << KEY_INPUT | 1U << KEY_ARGS);
    if (has(own, KEY_X) && closed->has_other_list)
        raise_likeness(own, LIKE_A_RECORD);
    if (own->likeness == A_RECORD) {
        if (inner->likeness == A_RECORD && has(inner, KEY_TREE))
            own->cause = key_given_twice(KEY_TREE);
        return;
    }
    if (inner->likeness == A_RECORD)
        own->given &= ~(1U << KEY_TREE);
    for (key name = KEY_N; name <= KEY_X && !is_too_long(self, closed->start, end); name++)
        if (has(inner, name) &&
            fields_disagree(text_of(self, own, name), text_of(self, inner, name)))
            own->cause = key_given_twice(name);
    for (key name = KEY_TREE; name <= KEY_INPUT; name++)
        if (has(inner, name) && (name == KEY_N || name == KEY_X || !has(own, name)))
            set_field(own, name, inner->values[name]);
    raise_likeness(own, inner->likeness);
    if (!own->cause)
        own->cause = inner->cause;
}

static void add_row_for(json_records *self, scope *closed, uint64_t end)
{
    bool is_record = closed->own.likeness == A_RECORD;
    bool holds_rows = closed->holds_record || doubts_so_far(self) > closed->doubts_before;
    if (!is_record && (closed->own.likeness == UNLIKE_A_RECORD || holds_rows))
        return;

    record row;
    if (closed->is_too_deep)
        row = record_problem(closed->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_DEEP);
    else if (is_too_long(self, closed->start, end))
        row = record_problem(closed->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    else
        row = record_of(self, &closed->own, closed->line);
    if (!is_record) {
        add_doubt(self, row);
        return;
    }
    dismiss_doubts_inside(self, closed);
    confirm_doubts(self);
    add_row(self, &row);
    closed->holds_record = true;
}

static void hand_to_owner(json_records *self, scope *closed, scope *owner, uint64_t end)
{
    json_value value = {.text = {closed->start, end}, .kind = closed->kind};
    key role = closed->role;
    owner->holds_record |= closed->holds_record;
    owner->has_other_list |= role == KEY_OTHER && closed->kind == JSON_LIST;
    if (is_input(role)) {
        set_field(&owner->own, role, value);
        offer_input(owner, &closed->own);
    } else if (role != KEY_OTHER && !closed->holds_record) {
        set_field(&owner->own, role, value);
        if (role == KEY_TREE)
            raise_likeness(&owner->own, likeness_from(self, role, value));
    }
}

void json_records_close(json_records *self, uint64_t end)
{
    scope *closed = innermost(self);
    self->scopes.length -= sizeof *closed;
    if (closed->kind == JSON_OBJECT) {
        self->open_objects--;
        join_fields(self, closed, end);
        if (!is_input(closed->role))
            add_row_for(self, closed, end);
    }
    if (depth_of(self) > 0)
        hand_to_owner(self, closed, innermost(self), end);
    if (self->open_objects == 0 && self->doubts.length > 0)
        confirm_doubts(self);
}

/* The innermost record around this place gets the row; failing that, the place itself does. */
void json_records_too_deep(json_records *self, uint64_t line)
{
    if (innermost(self)->is_too_deep)
        return;
    for (size_t i = 0; i < depth_of(self); i++)
        scope_at(self, i)->is_too_deep = true;
    add_doubt(self, record_problem(line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_DEEP));
}

/* Copies the small fields aside, and returns the start of the first large one, at most `offset`. */
static uint64_t save_fields(json_records *self, field_set *fields, uint64_t offset)
{
    for (key name = KEY_TREE; name <= KEY_INPUT; name++) {
        json_value *value = &fields->values[name];
        if (!has(fields, name) || (value->kind >= JSON_LIST && name != KEY_TREE && name != KEY_ID))
            continue;
        uint64_t length = value->text.end - value->text.start;
        if (length > SMALL_FIELD) {
            offset = value->text.start < offset ? value->text.start : offset;
            continue;
        }
        const char *text = value->is_saved ? buffer_span(&self->saved).at + value->text.start
                                           : window_at(self->view, value->text.start);
        value->text = (extent){self->saving.length, self->saving.length + length};
        value->is_saved = true;
        buffer_append(&self->saving, text, (size_t)length);
    }
    return offset;
}

uint64_t json_records_pause(json_records *self, uint64_t offset)
{
    uint64_t needed = offset;
    self->saving.length = 0;
    for (size_t i = 0; i < depth_of(self); i++) {
        scope *open = scope_at(self, i);
        if (is_too_long(self, open->start, offset))
            continue; /* its text will never be read */
        bool is_field = (open->role == KEY_TREE || open->role == KEY_ID) && !open->holds_record;
        if (is_field && open->start < needed)
            needed = open->start;
        needed = save_fields(self, &open->inner, save_fields(self, &open->own, needed));
    }
    buffer older = self->saved;
    self->saved = self->saving;
    self->saving = older;
    return needed;
}

void json_records_abandon(json_records *self, record row, uint64_t offset)
{
    for (size_t i = 0; i < depth_of(self); i++) {
        const scope *open = scope_at(self, i);
        if (open->kind != JSON_OBJECT || open->holds_record || open->own.likeness != A_RECORD ||
            is_too_long(self, open->start, offset))
            continue;
        row.id = text_of(self, &open->own, KEY_ID);
        dismiss_doubts_inside(self, open);
        break;
    }
    confirm_doubts(self);
    add_row(self, &row);
    self->scopes.length = 0;
    self->open_objects = 0;
}

bool json_records_failed(const json_records *self)
{
    return self->scopes.failed || self->doubts.failed || self->doubt_text.failed ||
           self->saved.failed || self->saving.failed;
}

void json_records_free(json_records *self)
{
    buffer_free(&self->scopes);
    buffer_free(&self->doubts);
    arena_free(&self->doubt_text);
    buffer_free(&self->saved);
    buffer_free(&self->saving);
}
