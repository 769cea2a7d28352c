#include <stdlib.h>

#include "api/handles.h"

treecolor_result *treecolor_result_new(void)
{
    treecolor_result *made = calloc(1, sizeof *made);
    if (made && !(made->memory = calloc(1, sizeof *made->memory))) {
        free(made);
        return NULL;
    }
    if (made) {
        made->memory->spelled.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        made->spelled = &made->memory->spelled;
    }
    return made;
}

void analysis_clear(analysis *self)
{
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
    return self && self->place.results && (size_t)field < FIELD_COUNT;
}

bool treecolor_result_integer(const treecolor_result *self, treecolor_field field, int64_t *value)
{
    int64_t unwanted;
    return has_field(self, field) &&
           field_integer(&self->place, &self->row, field, value ? value : &unwanted);
}

static span spell(spelled_cells *cells, treecolor_field field, int64_t value)
{
    unsigned bit = 1U << field;
    if (!(atomic_load(&cells->done) & bit)) {
        pthread_mutex_lock(&cells->lock);
        if (!(atomic_load(&cells->done) & bit))
            *field_write_integer(cells->texts[field], field, value) = '\0';
        atomic_fetch_or(&cells->done, bit);
        pthread_mutex_unlock(&cells->lock);
    }
    return span_of(cells->texts[field]);
}

static span text_of(const treecolor_result *self, treecolor_field field)
{
    int64_t value;
    switch (field) {
    case TREECOLOR_FIELD_FILE:
        return self->place.file;
    case TREECOLOR_FIELD_ID:
        return self->row.id;
    case TREECOLOR_FIELD_MESSAGE:
        return self->message;
    default:
        return field_integer(&self->place, &self->row, field, &value)
                   ? spell(self->spelled, field, value)
                   : (span){0};
    }
}

const char *treecolor_result_text(const treecolor_result *self, treecolor_field field,
                                  size_t *length)
{
    span text = has_field(self, field) ? text_of(self, field) : (span){0};
    if (length)
        *length = text.length;
    return text.length > 0 ? text.at : NULL;
}
