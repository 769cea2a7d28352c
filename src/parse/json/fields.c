#include "parse/json/fields.h"

#include "parse/json/string.h"
#include "parse/values.h"

enum { SMALL_FIELD = 64 << 10 };

static span place_of(const field_store *store, const json_value *value)
{
    size_t length = (size_t)(value->text.end - value->text.start);
    return value->is_saved ? (span){buffer_span(&store->saved).at + value->text.start, length}
                           : window_span(store->view, value->text);
}

span field_source(const field_store *store, const field_set *fields, unsigned place)
{
    if (!is_field_set(fields, place))
        return (span){0};
    const json_value *value = &fields->values[place];
    return value->is_saved ? arena_copy(store->memory, place_of(store, value))
                           : place_of(store, value);
}

span field_text(const field_store *store, const field_set *fields, key name)
{
    span text = field_source(store, fields, name);
    if (!text.at || (fields->values[name].kind == JSON_WORD && is_no_value(text)))
        return (span){0};
    return fields->values[name].has_escapes ? json_unescaped(text, store->memory) : text;
}

record record_of_object(const field_store *store, const field_set *fields, uint64_t line, key *rank)
{
    span texts[KEY_COUNT];
    for (key name = KEY_TREE; name <= KEY_INPUT; name++)
        texts[name] = is_field_set(fields, name) ? field_text(store, fields, name) : (span){0};
    record made = {.line = line};
    record_set_fields(&made, texts);
    *rank = best_answer(texts);
    made.origin.is_id_json = made.id.at && fields->values[KEY_ID].kind != JSON_STRING;
    const json_value *tree = texts[KEY_TREE].at ? &fields->values[KEY_TREE] : NULL;
    if (tree && !tree->is_saved && !tree->has_escapes)
        made.limit = store->view->end;
    if (fields->cause)
        record_spoil(&made, TREECOLOR_STATUS_SYNTAX, fields->cause);
    else if (tree && tree->kind == JSON_WORD)
        record_spoil(&made, TREECOLOR_STATUS_SYNTAX,
                     "the tree must be an array, in brackets or in a string");
    return made;
}

uint64_t save_fields(field_store *store, field_set *fields, uint64_t offset)
{
    for (unsigned place = 0; place < FIELD_PLACES; place++) {
        json_value *value = &fields->values[place];
        if (!is_field_set(fields, place))
            continue;
        uint64_t length = value->text.end - value->text.start;
        if (length > SMALL_FIELD) {
            offset = value->text.start < offset ? value->text.start : offset;
            continue;
        }
        span text = place_of(store, value);
        value->text = (extent){store->saving.length, store->saving.length + length};
        value->is_saved = true;
        (void)buffer_append(&store->saving, text.at, text.length);
    }
    return offset;
}

void fields_saved(field_store *store)
{
    buffer older = store->saved;
    store->saved = store->saving;
    store->saving = older;
    store->saving.length = 0;
}
