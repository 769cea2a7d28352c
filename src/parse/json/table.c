#include "parse/json/table.h"

#include "base/name_set.h"
#include "parse/json/elements.h"
#include "parse/lookalike.h"
#include "parse/values.h"

/* Our columns by their key, and then those of --keep. */
enum { MOST_COLUMNS = KEY_COUNT + MOST_KEPT };

/* Goes down all columns of a table at once. */
typedef struct crossing {
    size_t width;
    span rests[MOST_COLUMNS]; /* no text for what is no column */
    element row[MOST_COLUMNS];
    bool has_ended;
} crossing;

bool is_json_column(key name, span text)
{
    if (!is_json_collection(text))
        return false;
    span rest = inside_of(text);
    element first;
    while (take_element(&rest, &first) && is_no_value(first.text))
        ;
    if (name == KEY_INPUT)
        return is_json_string(first.text) &&
               (!first.name.at || is_digit(first.name.at[is_json_string(first.name)])) &&
               seems_to_hold_case(first.text);
    return (is_json_collection(first.text) && *first.text.at == '[') ||
           (is_json_string(first.text) &&
            (memchr(first.text.at, ',', first.text.length) || first.text.at[1] == '['));
}

/* `cells` are as they are written. */
static record record_of_cells(json_table *self, const span cells[KEY_COUNT], record_origin origin)
{
    span fields[KEY_COUNT];
    for (key name = KEY_TREE; name < KEY_OTHER; name++)
        fields[name] = is_no_value(cells[name])
                           ? (span){0}
                           : element_text(cells[name], self->rows->out->memory);
    record made = {.line = self->line, .origin = origin};
    record_set_fields(&made, fields);
    made.origin.is_id_json = !is_json_string(cells[KEY_ID]);
    self->has_unanswered |= !made.answer.at;
    return made;
}

/* Takes the next element of each column. Returns false if they do not go together. */
static bool take_across(crossing *self)
{
    const element *first = NULL;
    for (size_t i = 0; i < self->width; i++) {
        if (!self->rests[i].at)
            continue;
        bool is_there = take_element(&self->rests[i], &self->row[i]);
        if (first && (is_there == self->has_ended || !span_equals(first->name, self->row[i].name)))
            return false;
        first = &self->row[i];
        self->has_ended = !is_there;
    }
    return true;
}

/* A kept value that is no column holds for every row. */
static crossing open_columns(const json_table *table, const span columns[KEY_COUNT],
                             const kept_value *kept)
{
    crossing self = {.width = KEY_COUNT + (kept ? table->rules->kept->count : 0)};
    for (size_t i = 0; i < self.width; i++) {
        span column = i < KEY_COUNT ? columns[i] : kept[i - KEY_COUNT].text;
        if (is_json_collection(column))
            self.rests[i] = inside_of(column);
        else if (i >= KEY_COUNT)
            self.row[i].text = column;
    }
    return self;
}

/* One lost value would shift all after it, so no row is given unless all columns match. */
static const char *check_columns(const span columns[KEY_COUNT], crossing across)
{
    for (key name = KEY_TREE; name <= KEY_OUTPUT; name++)
        if (name != KEY_ID && columns[name].at && !across.rests[name].at &&
            !is_no_value(columns[name]))
            return "the trees are a column, so n, x and the answers must be columns too";
    while (!across.has_ended)
        if (!take_across(&across))
            return "the columns of this table differ in their lengths or their index";
    return NULL;
}

/* A row has no text of its own here, so its source is a list of its cells. */
static record_origin origin_of_row(const json_table *self, const crossing *across)
{
    arena *memory = self->rows->out->memory;
    record_origin origin = {.kept = kept_values_new(self->rules->kept, memory)};
    for (size_t i = KEY_COUNT; origin.kept && i < across->width; i++)
        origin.kept[i - KEY_COUNT] = (kept_value){across->row[i].text, true};
    size_t length = 1;
    for (size_t i = 0; i < KEY_COUNT; i++)
        length += across->row[i].text.length + 1;
    char *list = self->rules->keeps_origins ? arena_take(memory, length, 1) : NULL;
    if (!list)
        return origin;
    char *to = list;
    for (size_t i = 0; i < KEY_COUNT; i++) {
        if (across->rests[i].at) {
            *to = ',';
            to = mempcpy(to + 1, across->row[i].text.at, across->row[i].text.length);
        }
    }
    *list = '[';
    *to = ']';
    origin.source = span_between(list, to + 1);
    return origin;
}

void json_table_by_column(json_table *self, const span columns[KEY_COUNT], record_origin whole)
{
    crossing across = open_columns(self, columns, whole.kept);
    const char *cause = check_columns(columns, across);
    if (cause) {
        record row = record_problem(self->line, TREECOLOR_STATUS_SYNTAX, cause);
        row.origin.source = whole.source;
        self->has_unanswered = true;
        json_rows_add(self->rows, &row);
        return;
    }
    while (take_across(&across) && !across.has_ended) {
        span cells[KEY_COUNT];
        for (size_t i = 0; i < KEY_COUNT; i++)
            cells[i] = across.row[i].text;
        record row = record_of_cells(self, cells, origin_of_row(self, &across));
        json_rows_add(self->rows, &row);
    }
}

static key_match key_of(const parse_rules *rules, span written)
{
    return is_json_string(written) ? key_named(&rules->names, span_trim(inside_of(written)))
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

static void read_row(json_table *self, const column_map *map, const kept_match *kept, span columns,
                     span row)
{
    record_list *out = self->rows->out;
    span cells[KEY_COUNT] = {0};
    record_origin origin = {row, kept_values_new(self->rules->kept, out->memory), false};
    span rest = is_json_collection(row) ? inside_of(row) : span_of("");
    size_t width = 0;
    for (element cell; take_element(&rest, &cell); width++) {
        if (column_key(map, width + 1) != KEY_OTHER)
            cells[column_key(map, width + 1)] = cell.text;
        if (kept && width < map->width)
            kept_offer(origin.kept, kept[width], cell.text, true);
    }
    record made = record_of_cells(self, cells, origin);
    if (map->repeated != KEY_OTHER)
        record_spoil(&made, TREECOLOR_STATUS_SYNTAX, key_given_twice(map->repeated));
    else if (width != map->width)
        record_spoil(&made, TREECOLOR_STATUS_SYNTAX,
                     "the row has not as many values as there are columns");
    json_rows_add(self->rows, &made);
    if (width != map->width || made.answer.at)
        return;
    rest = inside_of(row);
    columns = inside_of(columns);
    for (element cell, name; take_element(&rest, &cell) && take_element(&columns, &name);)
        if (is_json_string(name.text) &&
            could_be_answer(name.text,
                            is_json_string(cell.text) ? inside_of(cell.text) : cell.text))
            name_set_add(out->unread, inside_of(name.text));
}

void json_table_by_row(json_table *self, span columns, span data)
{
    column_map map = NO_COLUMNS;
    span rest = inside_of(columns);
    for (element each; take_element(&rest, &each);)
        column_map_add(&map, key_of(self->rules, each.text));
    arena *memory = self->rows->out->memory;
    kept_match *kept = self->rules->kept ? arena_take(memory, map.width, sizeof *kept) : NULL;
    rest = inside_of(columns);
    size_t column = 0;
    for (element each; kept && take_element(&rest, &each);)
        kept[column++] = kept_named(self->rules->kept, element_text(each.text, memory));
    rest = inside_of(data);
    for (element row; take_element(&rest, &row);)
        read_row(self, &map, kept, columns, row.text);
}
