#include "parse/record_fields.h"

#include "base/utf8.h"
#include "parse/json/strict.h"
#include "parse/json/tokenizer.h"
#include "parse/values.h"

bool field_is_in_role_path(const parse_rules *rules, span name)
{
    for (const own_name *each = rules->names.of; each < rules->names.of + rules->names.count;
         each++)
        if (each->is_path && match_path(name, own_name_text(each)).length > 0)
            return true;
    return false;
}

bool field_is_wanted(const parse_rules *rules, span name)
{
    for (size_t i = 0; rules->kept && i < rules->kept->count; i++)
        if (match_path(name, rules->kept->from[i]).length > 0)
            return true;
    return rules->lists_all_fields ||
           (rules->names.has_paths && field_is_in_role_path(rules, name));
}

field_list *field_list_new(size_t room, field_list *outer, arena *memory)
{
    field_list *made = arena_take(memory, 1, sizeof *made + room * sizeof *made->of);
    if (made)
        *made = (field_list){outer, false, 0};
    return made;
}

field_list *field_list_join(field_list *inner, field_list *outer)
{
    field_list **last = &inner;
    while (*last && *last != outer)
        last = &(*last)->outer;
    *last = outer;
    return inner;
}

/* Paths */

field_value field_value_opened(field_value value, arena *memory)
{
    bool holds_object = value.is_json && is_json_string(value.text) && value.text.at[1] == '{';
    return holds_object ? (field_value){json_text(value.text, memory), false} : value;
}

field_value field_find_within(const record_field *field, span path, arena *scratch)
{
    for (const found_value *each = field->found; each && each->path; each++)
        if (each->path == path.at)
            return (field_value){each->text, true};
    span text = field->value.text;
    const json_node *found =
        span_starts_with(text, "{") ? json_find(json_parse(text, scratch), path) : NULL;
    return (field_value){found ? found->text : (span){0}, true};
}

/* A data frame of nested and flat records has both keys in each row, and one of them null. */
field_value field_list_find(const field_list *list, span path, arena *memory, arena *scratch)
{
    path_match best[2] = {{0}}; /* of a start of the path, and of all of it */
    const record_field *fields[2] = {NULL, NULL};
    for (const record_field *each = list->of; each < list->of + list->count; each++) {
        path_match next = match_path(each->name, path);
        bool is_whole = next.length == path.length;
        if (is_better_match(next, best[is_whole])) {
            best[is_whole] = next;
            fields[is_whole] = each;
        }
    }
    field_value whole = fields[1] ? fields[1]->value : (field_value){0};
    if (!fields[0] || (fields[1] && !field_value_is_blank(whole)))
        return whole;
    record_field outer = *fields[0];
    outer.value = field_value_opened(outer.value, memory);
    field_value within = field_find_within(&outer, rest_of_path(path, best[0]), scratch);
    return within.text.at ? within : whole;
}

/* As text */

void field_value_append_text(field_value value, arena *scratch, buffer *to)
{
    size_t start = to->length;
    if (value.text.length == 0)
        return;
    if (value.is_json && !is_json_string(value.text) && !json_is_number(value.text)) {
        json_append_compact(to, value.text, scratch);
        if (to->failed || !is_one_of(to->bytes[start], "\"n"))
            return;
        to->length = start;
        if (to->bytes[start] == 'n')
            return;
    }
    span text = utf8_repair(!value.is_json ? value.text : json_text(value.text, scratch), scratch);
    buffer_append(to, text.at, text.length);
}

bool field_value_is_blank(field_value value)
{
    bool is_string = value.is_json && is_json_string(value.text);
    return is_no_value(span_trim(is_string ? json_inside(value.text) : value.text));
}

void field_value_append_json(field_value value, arena *scratch, buffer *to)
{
    if (!value.is_json)
        json_append_string(to, utf8_repair(value.text, scratch));
    else if (json_is_strict(value.text))
        buffer_append(to, value.text.at, value.text.length);
    else
        json_append_compact(to, value.text, scratch);
}
