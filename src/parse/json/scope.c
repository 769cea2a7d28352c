#include "parse/json/scope.h"

#include "parse/values.h"

static void raise_likeness(field_set *fields, likeness to)
{
    if (fields->likeness < to)
        fields->likeness = to;
}

void scope_name_next(scope *self, key_match match, span name)
{
    field_set *own = &self->own;
    unsigned bit = match.key == KEY_OTHER ? 0 : 1U << match.key;
    self->next_role = match.key;
    if ((own->given & bit) && match.is_loose != ((own->loose & bit) != 0)) {
        if (match.is_loose) {
            self->next_role = KEY_OTHER;
        } else {
            own->given &= ~bit;
            if (match.key == KEY_TREE)
                own->likeness = UNLIKE_A_RECORD;
            if (is_input_role(match.key))
                fields_clear(&self->inner);
        }
    }
    if (self->next_role != KEY_OTHER) {
        own->loose = match.is_loose ? own->loose | bit : own->loose & ~bit;
        return;
    }
    self->name_length = (uint8_t)(name.length < LONGEST_KEY ? name.length : LONGEST_KEY);
    memcpy(self->name, name.at, self->name_length);
    if (span_is(name, "columns"))
        self->next_role = FIELD_COLUMNS;
    else if (span_is(name, "data") && is_field_set(own, FIELD_COLUMNS))
        self->next_role = FIELD_DATA;
}

unsigned scope_take_role(scope *self)
{
    unsigned role = self->next_role;
    self->values++;
    if (role < KEY_OTHER && is_field_set(&self->own, role))
        self->own.cause = key_given_twice((key)role);
    if (self->is_positional) {
        if (role == KEY_OTHER)
            self->own.cause = "a list of arguments must be [tree, n, x], with nothing more";
        bool may_have_answer = role == KEY_X && !is_input_role(self->role);
        self->next_role = role < KEY_X ? role + 1 : may_have_answer ? KEY_OUTPUT : KEY_OTHER;
    }
    return role;
}

/* Keeps the better of `input` and `args`. */
static void offer_input(scope *self, const field_set *offered)
{
    if (offered->likeness == A_RECORD && self->inner.likeness == A_RECORD)
        self->own.cause = key_given_twice(KEY_TREE);
    else if (offered->likeness >= self->inner.likeness)
        self->inner = *offered;
    raise_likeness(&self->own, LIKE_A_RECORD);
}

void scope_take_value(scope *self, unsigned role, json_value value, likeness like,
                      const field_set *fields)
{
    if (role == KEY_TREE)
        raise_likeness(&self->own, like);
    if (is_input_role(role) && fields) {
        offer_input(self, fields);
    } else if (is_input_role(role)) {
        field_set text = {.likeness = like};
        if (value.kind == JSON_STRING)
            set_field(&text, KEY_INPUT, value);
        offer_input(self, &text);
        value = (json_value){.is_saved = true}; /* only to notice a repeat */
    }
    set_field(&self->own, role, value);
}

void scope_join_fields(scope *self, const field_store *store)
{
    field_set *own = &self->own;
    const field_set *inner = &self->inner;
    own->given &= ~(1U << KEY_INPUT | 1U << KEY_ARGS);
    if (is_field_set(own, KEY_X) && (self->has_other_list || is_field_set(own, KEY_N)))
        raise_likeness(own, LIKE_A_RECORD);
    if (own->likeness == A_RECORD) {
        if (inner->likeness == A_RECORD && is_field_set(inner, KEY_TREE))
            own->cause = key_given_twice(KEY_TREE);
        return;
    }
    if (inner->likeness == A_RECORD)
        own->given &= ~(1U << KEY_TREE);
    for (key name = KEY_N; name <= KEY_X && store; name++)
        if (is_field_set(inner, name) &&
            fields_disagree(field_text(store, own, name), field_text(store, inner, name)))
            own->cause = key_given_twice(name);
    for (key name = KEY_TREE; name <= KEY_INPUT; name++)
        if (is_field_set(inner, name) &&
            (name == KEY_N || name == KEY_X || !is_field_set(own, name)))
            set_field(own, name, inner->values[name]);
    raise_likeness(own, inner->likeness);
    if (!own->cause)
        own->cause = inner->cause;
}
