#include "parse/json/context.h"

#include "parse/lines.h"

uint64_t json_line_at(line_counter *self, const char *at)
{
    if (self->kernel && at > self->at)
        self->line += count_line_ends(self->kernel, span_between(self->at, at));
    else if (self->kernel && at < self->at)
        self->line -= count_line_ends(self->kernel, span_between(at, self->at));
    self->at = at;
    return self->line;
}

/* Records within a member get rows of their own, unless the one is this record's input. */
static bool holds_other_records(const json_node *member)
{
    const json_node *end = json_next(member);
    for (const json_node *each = member; member->facts & JSON_HAS_OBJECT_CASES && each < end;
         each++)
        if (each->facts & JSON_IS_READ && each->facts & JSON_IS_TAKEN)
            return false;
    return member->facts & JSON_HAS_OBJECT_CASES;
}

void json_list_field(const json_context *context, span key_text, const json_node *value,
                     field_list *list)
{
    span name = json_text(key_text, context->out->memory);
    if (list && field_is_wanted(context->rules, name))
        list->of[list->count++] =
            (record_field){name,
                           {value->text, true},
                           .is_read = value->facts & JSON_IS_READ || holds_other_records(value)};
}

field_list *json_list_members(const json_context *context, const json_node *object,
                              unsigned left_out, field_list *outer)
{
    if (!object || object->kind != JSON_OBJECT || !rules_want_fields(context->rules))
        return outer;
    size_t room = 0;
    FOR_EACH_CHILD (member, object)
        room += !(member->facts & left_out);
    field_list *list = field_list_new(room, outer, context->out->memory);
    FOR_EACH_CHILD (member, object)
        if (!(member->facts & left_out))
            json_list_field(context, member->name, member, list);
    return list && list->count > 0 ? list : outer;
}

field_list *json_list_inputs(const json_context *context, const json_node *value)
{
    field_list *lists = NULL;
    while (value && rules_want_fields(context->rules)) {
        const json_node *object = value;
        lists = field_list_join(lists, json_list_members(context, object, 0, NULL));
        value = NULL;
        FOR_EACH_CHILD (member, object)
            if (member->facts & JSON_IS_READ && is_input_key(member->role))
                value = member;
    }
    return lists;
}

void json_enter_scope(json_context *context, const json_node *object)
{
    const json_scope *outer = context->scope;
    field_set own;
    json_read_members(&context->rules->names, object, &own);
    const json_node *id = json_is_null(field(&own, KEY_ID)) ? NULL : own.of[KEY_ID];
    id = id && !(id->facts & (JSON_GIVES_ROWS | JSON_IS_COLUMN)) ? id : NULL;
    if (id && own.rank[KEY_ID] % RANKS_PER_NAME == RANK_EXACT)
        json_mark(id, JSON_IS_READ);
    for (key role = KEY_TREE; role < KEY_OTHER && object->facts & JSON_IS_RECORD; role++)
        json_mark(role == KEY_ID ? NULL : field(&own, role), JSON_IS_OUTER_CASE);
    field_list *fields =
        json_list_members(context, object, JSON_GIVES_ROWS | JSON_IS_COLUMN | JSON_IS_OUTER_CASE,
                          json_outer_fields(context));
    if (fields)
        fields->is_outer = true;
    json_scope *made = id || fields != json_outer_fields(context)
                           ? arena_take(context->out->memory, 1, sizeof *made)
                           : NULL;
    if (made) {
        *made = (json_scope){outer, object, id || !outer ? id : outer->id, fields};
        context->scope = made;
    }
}
