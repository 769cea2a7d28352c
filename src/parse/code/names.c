#include "parse/code/names.h"

enum { MOST_BINDINGS = 512 };

typedef struct binding {
    uint64_t hash;
    bool is_commented;
    bool is_parameter;
    bool is_inner; /* bound again, further in: it is unknown once that block ends */
    size_t indent;
    term value;
} binding;

static binding *first_of(const names *self)
{
    return (binding *)self->bindings.bytes;
}

static size_t count_bindings(const names *self)
{
    return self->bindings.length / sizeof(binding);
}

static binding *find(const names *self, uint64_t hash)
{
    for (size_t i = count_bindings(self); i-- > 0;) {
        binding *each = first_of(self) + i;
        if (each->hash == hash && (self->is_commented || !each->is_commented))
            return each;
    }
    return NULL;
}

const term *names_find(const names *self, uint64_t hash)
{
    const binding *found = find(self, hash);
    return found && found->value.kind != TERM_UNKNOWN ? &found->value : NULL;
}

static void add(names *self, binding made)
{
    if (count_bindings(self) == MOST_BINDINGS)
        buffer_drop_front(&self->bindings, MOST_BINDINGS / 2 * sizeof made);
    made.is_commented = self->is_commented;
    made.indent = self->indent;
    (void)buffer_append(&self->bindings, &made, sizeof made);
}

void names_bind(names *self, uint64_t hash, const term *value)
{
    bool is_known = value->kind == TERM_INTEGER || value->kind == TERM_NULL ||
                    value->kind == TERM_VERDICT || value->kind == TERM_LIST ||
                    value->kind == TERM_RESULT;
    binding made = {hash, .value = is_known ? *value : (term){.kind = TERM_UNKNOWN}};
    binding *found = find(self, hash);
    if (!found || found->is_commented != self->is_commented) {
        if (found || is_known)
            add(self, made);
        return;
    }
    if (!found->is_parameter) {
        bool had_value = found->value.kind != TERM_UNKNOWN && found->value.kind != TERM_NULL;
        found->is_inner = self->indent > found->indent
                              ? had_value
                              : found->is_inner && self->indent == found->indent;
        found->indent = self->indent;
    }
    found->value = made.value;
}

void names_forget(names *self, uint64_t hash)
{
    const term *bound = names_find(self, hash);
    if (bound && bound->kind != TERM_RESULT)
        names_bind(self, hash, &(term){.kind = TERM_UNKNOWN});
}

void names_add_parameter(names *self, uint64_t hash)
{
    if (names_find(self, hash))
        add(self, (binding){hash, .is_parameter = true});
}

void names_leave_functions(names *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < count_bindings(self); i++) {
        binding *each = first_of(self) + i;
        if (each->is_inner && each->is_commented == self->is_commented &&
            self->indent < each->indent)
            each->value.kind = TERM_UNKNOWN;
        bool has_ended = each->is_parameter &&
                         (each->is_commented ? !self->is_commented || self->indent <= each->indent
                                             : !self->is_commented && self->indent <= each->indent);
        if (!has_ended && kept++ < i)
            first_of(self)[kept - 1] = *each;
    }
    self->bindings.length = kept * sizeof(binding);
}

void names_renew(names *self, entry_id list, entry_id later)
{
    for (size_t i = 0; i < count_bindings(self); i++) {
        term *value = &first_of(self)[i].value;
        if (value->kind == TERM_LIST && value->entry == list)
            value->entry = later;
    }
}
