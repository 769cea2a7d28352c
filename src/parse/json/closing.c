#include "parse/json/closing.h"

#include "base/utf8.h"
#include "parse/json/elements.h"
#include "parse/json/table.h"

const char *cause_for_suspect(const json_records *self, span name)
{
    return arena_printf(
               self->store.memory,
               "the string under '%s' seems to hold cases; --field input=NAME reads such a string",
               excerpt_of(name).text)
        .at;
}

static record too_large(uint64_t line, const char *cause)
{
    return record_problem(line, TREECOLOR_STATUS_TOO_LARGE, cause);
}

static record_origin origin_of(const json_records *self, const scope *closed, uint64_t end)
{
    span source = source_of(self, closed, end);
    return (record_origin){source, json_kept_values(self->rules, source, self->store.memory),
                           false};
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
        span columns[KEY_COUNT] = {0};
        for (key name = KEY_TREE; name <= KEY_INPUT; name++)
            columns[name] = field_source(&self->store, own, name);
        json_table_by_column(&table, columns, origin_of(self, closed, end));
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
    record made = record_of_object(&self->store, &closed->own, closed->line, rank);
    if (self->rules->keeps_origins) {
        bool is_id_json = made.origin.is_id_json;
        made.origin = origin_of(self, closed, end);
        made.origin.is_id_json = is_id_json;
    }
    if (self->rules->kept && !made.origin.source.at)
        record_spoil(&made, TREECOLOR_STATUS_TOO_LARGE,
                     "this record holds others, and is too long for --keep to find its fields");
    return made;
}

static void add_loose_answer(json_records *self, const scope *closed)
{
    record row = record_problem(
        closed->line, TREECOLOR_STATUS_MISSING_FIELD,
        "this answer stands beside records and not in one; give each record its own");
    json_rows_doubt(&self->rows, row, false, 0);
}

static key first_answer_key(const field_set *fields)
{
    key name = KEY_EXPECTED;
    while (is_answer_key(name) && !is_field_set(fields, name))
        name++;
    return is_answer_key(name) ? name : KEY_OTHER;
}

/* For an object that holds records, and is none. If it is too large, only its keys are known. */
static void lend_fields(json_records *self, scope *closed, uint64_t end)
{
    key rank;
    record lender = row_of(self, closed, end, &rank);
    record *held = &self->rows.held;
    bool is_unread = closed->is_too_deep || is_too_long(self, closed->start, end);
    rank = is_unread ? first_answer_key(&closed->own) : rank;
    if (closed->holds_one_directly && self->rows.is_holding) {
        if (is_unread && (rank != KEY_OTHER || is_field_set(&closed->own, KEY_ID)))
            record_spoil(held, TREECOLOR_STATUS_TOO_LARGE,
                         closed->is_too_deep ? CAUSE_TOO_DEEP : CAUSE_TOO_LONG);
        else if (closed->own.cause && rank != KEY_OTHER)
            record_spoil(held, TREECOLOR_STATUS_SYNTAX, closed->own.cause);
        else if (rank == self->held_rank &&
                 answer_parse(lender.answer) != answer_parse(held->answer))
            record_spoil(held, TREECOLOR_STATUS_SYNTAX, key_given_twice(rank));
        held->origin =
            (record_origin){lender.origin.source.at ? lender.origin.source : held->origin.source,
                            kept_join(self->rules->kept, held->origin.kept, lender.origin.kept),
                            held->id.at ? held->origin.is_id_json : lender.origin.is_id_json};
        held->id = held->id.at ? held->id : lender.id;
        held->answer = rank < self->held_rank ? lender.answer : held->answer;
        closed->holds_unanswered = !held->answer.at;
    } else if (rank != KEY_OTHER && closed->holds_unanswered &&
               (is_unread || closed->own.values[rank].kind >= JSON_LIST ||
                is_verdict(answer_parse(lender.answer)))) {
        add_loose_answer(self, closed);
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
                         "put the names under 'columns', and the rows under 'data'");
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
        add_loose_answer(self, closed);
    else if (!closed->holds_record && !json_rows_has_sure_doubt(&self->rows, closed->doubt_mark))
        add_doubt(self, closed, owner, end);
    if (closed->holds_one_directly)
        json_rows_release(&self->rows);
}

void json_add_rows(json_records *self, scope *closed, scope *owner, uint64_t end)
{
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
}
