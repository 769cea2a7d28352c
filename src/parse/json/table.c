#include "parse/json/table.h"

#include "base/name_set.h"
#include "parse/array.h"
#include "parse/json/string.h"
#include "parse/lookalike.h"

typedef struct element {
    span name; /* in an object */
    span text; /* as it is written */
} element;

static bool is_collection(span text)
{
    return text.length >= 2 && closer_of(*text.at);
}

static span inside_of(span text)
{
    return (span){text.at + 1, text.length - 2};
}

/* Takes all up to the next comma or colon that is outside strings and brackets. */
static span take_value(span *rest)
{
    const char *end = span_end(*rest);
    const char *at = rest->at;
    char quote = '\0';
    for (size_t depth = 0; at < end && (quote || depth > 0 || (*at != ',' && *at != ':')); at++) {
        if (quote && *at == '\\' && at + 1 < end)
            at++;
        else if (quote ? *at == quote : is_quote(*at))
            quote = (char)(quote ? '\0' : *at);
        else if (!quote && !is_digit(*at))
            depth = closer_of(*at) ? depth + 1 : depth - (depth > 0 && is_one_of(*at, ")]}"));
    }
    span value = span_trim(span_between(rest->at, at));
    *rest = span_between(at, end);
    return value;
}

static bool take_element(span *rest, element *next)
{
    *next = (element){.text = take_value(rest)};
    if (span_starts_with(*rest, ":")) {
        *rest = span_between(rest->at + 1, span_end(*rest));
        *next = (element){next->text, take_value(rest)};
    }
    bool is_there = next->text.length > 0 || rest->length > 0;
    *rest = span_between(rest->at + (rest->length > 0), span_end(*rest));
    return is_there;
}

static bool is_string(span text)
{
    return text.length >= 2 && is_quote(*text.at) && span_end(text)[-1] == *text.at;
}

static span text_of(span written, arena *memory)
{
    if (!is_string(written))
        return is_no_value(written) ? (span){0} : written;
    span inside = inside_of(written);
    return memchr(inside.at, '\\', inside.length) ? json_unescaped(inside, memory) : inside;
}

bool is_json_column(key name, span text)
{
    if (!is_collection(text))
        return false;
    span rest = inside_of(text);
    element first;
    while (take_element(&rest, &first) && is_no_value(first.text))
        ;
    if (name == KEY_INPUT)
        return is_string(first.text) &&
               (!first.name.at || is_digit(first.name.at[is_string(first.name)])) &&
               seems_to_hold_case(first.text);
    return (is_collection(first.text) && *first.text.at == '[') ||
           (is_string(first.text) &&
            (memchr(first.text.at, ',', first.text.length) || first.text.at[1] == '['));
}

static void add_row(json_table *self, const span fields[KEY_COUNT], const char *cause)
{
    record made = record_of_fields(fields, self->line);
    if (cause)
        record_spoil(&made, TREECOLOR_STATUS_SYNTAX, cause);
    self->has_unanswered |= !made.answer.at;
    json_rows_add(self->rows, &made);
}

/* Takes the next element of each column. Returns false if they do not go together. */
static bool take_across(span rests[KEY_COUNT], element row[KEY_COUNT], bool *has_ended)
{
    const element *first = NULL;
    for (key name = KEY_TREE; name <= KEY_INPUT; name++) {
        if (!rests[name].at)
            continue;
        bool is_there = take_element(&rests[name], &row[name]);
        if (first && (is_there == *has_ended || !span_equals(first->name, row[name].name)))
            return false;
        first = &row[name];
        *has_ended = !is_there;
    }
    return true;
}

static void open_columns(const span columns[KEY_COUNT], span rests[KEY_COUNT])
{
    for (key name = KEY_TREE; name <= KEY_INPUT; name++)
        rests[name] = is_collection(columns[name]) ? inside_of(columns[name]) : (span){0};
}

/* One lost value would shift all after it, so no row is given unless all columns match. */
static const char *check_columns(const span columns[KEY_COUNT])
{
    span rests[KEY_COUNT];
    element row[KEY_COUNT];
    open_columns(columns, rests);
    for (key name = KEY_TREE; name <= KEY_OUTPUT; name++)
        if (name != KEY_ID && columns[name].at && !rests[name].at && !is_no_value(columns[name]))
            return "the trees are a column, so n, x and the answers must be columns too";
    for (bool has_ended = false; !has_ended;)
        if (!take_across(rests, row, &has_ended))
            return "the columns of this table differ in their lengths or their index";
    return NULL;
}

void json_table_by_column(json_table *self, const span columns[KEY_COUNT])
{
    span fields[KEY_COUNT] = {0};
    const char *cause = check_columns(columns);
    if (cause) {
        add_row(self, fields, cause);
        return;
    }
    span rests[KEY_COUNT];
    element row[KEY_COUNT];
    open_columns(columns, rests);
    for (bool has_ended = false; take_across(rests, row, &has_ended) && !has_ended;) {
        for (key name = KEY_TREE; name <= KEY_INPUT; name++)
            if (rests[name].at)
                fields[name] = text_of(row[name].text, self->rows->out->memory);
        add_row(self, fields, NULL);
    }
}

static key_match key_of(const parse_rules *rules, span written)
{
    return is_string(written) ? key_named(&rules->names, span_trim(inside_of(written)))
                              : (key_match){KEY_OTHER, false};
}

bool json_columns_name_a_tree(const parse_rules *rules, span columns)
{
    span rest = inside_of(columns);
    for (element each; take_element(&rest, &each);)
        if (key_of(rules, each.text).key == KEY_TREE || key_of(rules, each.text).key == KEY_INPUT)
            return true;
    return false;
}

static void read_row(json_table *self, const column_map *map, span columns, span row)
{
    record_list *out = self->rows->out;
    span fields[KEY_COUNT] = {0};
    span rest = is_collection(row) ? inside_of(row) : span_of("");
    size_t width = 0;
    for (element cell; take_element(&rest, &cell);)
        if (column_key(map, ++width) != KEY_OTHER)
            fields[column_key(map, width)] = text_of(cell.text, out->memory);
    add_row(self, fields,
            map->repeated != KEY_OTHER ? key_given_twice(map->repeated)
            : width != map->width      ? "the row has not as many values as there are columns"
                                       : NULL);
    if (width != map->width || best_answer(fields) != KEY_OTHER)
        return;
    rest = inside_of(row);
    columns = inside_of(columns);
    for (element cell, name; take_element(&rest, &cell) && take_element(&columns, &name);)
        if (is_string(name.text) &&
            could_be_answer(name.text, is_string(cell.text) ? inside_of(cell.text) : cell.text))
            name_set_add(out->unread, inside_of(name.text));
}

void json_table_by_row(json_table *self, span columns, span data)
{
    column_map map = NO_COLUMNS;
    span rest = inside_of(columns);
    for (element each; take_element(&rest, &each);)
        column_map_add(&map, key_of(self->rules, each.text));
    rest = inside_of(data);
    for (element row; take_element(&rest, &row);)
        read_row(self, &map, columns, row.text);
}
