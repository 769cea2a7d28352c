#include <stdalign.h>
#include <stdlib.h>

#include "api/handles.h"

bool cell_table_append(const section *place, const result *row, buffer *to)
{
    size_t start = to->length;
    cell_table table;
    memset(&table, 0, sizeof table);
    if (!buffer_push(to, sizeof table))
        return false;
    for (treecolor_field field = 0; (size_t)field < FIELD_COUNT; field++) {
        table.has_integer |= (uint32_t)field_integer(place, row, field, &table.integers[field])
                             << field;
        field_append(place, row, field, to);
        buffer_append(to, "", 1);
        table.text_ends[field] = to->length - start - sizeof table;
    }
    static const char padding[alignof(cell_table)] = {0};
    if (!buffer_append(to, padding, (0 - to->length) % sizeof padding))
        return false;
    table.size = to->length - start;
    memcpy(to->bytes + start, &table, sizeof table);
    return true;
}

treecolor_result *treecolor_result_new(void)
{
    treecolor_result *made = calloc(1, sizeof *made);
    if (made && !(made->memory = calloc(1, sizeof *made->memory))) {
        free(made);
        return NULL;
    }
    return made;
}

void analysis_clear(analysis *self)
{
    buffer_free(&self->cells);
    arena_free(&self->kept);
    solver_free(&self->solver);
}

void treecolor_result_free(treecolor_result *self)
{
    if (!self)
        return;
    analysis_clear(self->memory);
    free(self->memory);
    free(self);
}

static bool has_field(const treecolor_result *self, treecolor_field field)
{
    return self && self->cells && (size_t)field < FIELD_COUNT;
}

bool treecolor_result_integer(const treecolor_result *self, treecolor_field field, int64_t *value)
{
    if (!has_field(self, field) || !(self->cells->has_integer >> field & 1))
        return false;
    if (value)
        *value = self->cells->integers[field];
    return true;
}

const char *treecolor_result_text(const treecolor_result *self, treecolor_field field,
                                  size_t *length)
{
    span text = {0};
    if (has_field(self, field)) {
        size_t start = field > 0 ? self->cells->text_ends[field - 1] : 0;
        text = (span){(const char *)(self->cells + 1) + start,
                      self->cells->text_ends[field] - start - 1};
    }
    if (length)
        *length = text.length;
    return text.length > 0 ? text.at : NULL;
}
