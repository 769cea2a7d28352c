#include "parse/json/classify.h"

#include "base/name_set.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/lines.h"

/* Fields */

static bool is_blank(const json_node *value)
{
    return json_is_null(value) || json_inside_of(value).length == 0;
}

static inline void offer(field_set *fields, unsigned role, unsigned rank, const json_node *value)
{
    const json_node *older = role == KEY_OTHER ? NULL : field(fields, role);
    if (older) {
        if (role < KEY_OTHER && rank == fields->rank[role])
            fields->cause = key_given_twice(role);
        /* Data frames of mixed corpora fill the other names with null. */
        bool are_rivals = !are_of_one_name(rank, fields->rank[role]) ||
                          (rank % RANKS_PER_NAME >= RANK_PATH) !=
                              (fields->rank[role] % RANKS_PER_NAME >= RANK_PATH);
        bool is_filled_once = are_rivals && is_blank(older) != is_blank(value);
        if (is_filled_once ? is_blank(value) : rank > fields->rank[role])
            return;
    }
    set_field(fields, role, value);
    fields->rank[role] = (uint8_t)rank;
}

static void offer_paths(const own_names *names, span key_text, const json_node *value,
                        field_set *fields)
{
    char room[JSON_LONGEST_NAME];
    span name = json_name(key_text, room);
    for (size_t i = 0; i < names->count; i++) {
        span path = own_name_text(&names->of[i]);
        path_match start = match_path(name, path);
        const json_node *found =
            start.length > 0 && start.length < path.length && names->given >> names->of[i].key & 1
                ? json_find(value, rest_of_path(path, start))
                : NULL;
        unsigned rank = start.closeness > MATCH_LOOSELY ? RANK_PATH : RANK_LOOSE_PATH;
        if (found)
            offer(fields, names->of[i].key, (unsigned)i * RANKS_PER_NAME + rank, found);
    }
}

void json_offer(const own_names *names, const json_node *member, const json_node *value,
                field_set *fields)
{
    offer(fields, member->role, member->rank, value);
    if (names->has_paths && value->kind == JSON_OBJECT)
        offer_paths(names, member->name, value, fields);
}

void json_read_members(const own_names *names, const json_node *object, field_set *fields)
{
    fields->given = 0;
    fields->cause = NULL;
    FOR_EACH_CHILD (member, object)
        json_offer(names, member, member, fields);
}

span json_inside_of(const json_node *value)
{
    return value->kind != JSON_STRING ? value->text
           : value->is_open           ? span_between(value->text.at + 1, span_end(value->text))
                                      : json_inside(value->text);
}

bool json_is_null(const json_node *value)
{
    return !value ||
           (value->kind == JSON_WORD && !is_digit(*value->text.at) && is_no_value(value->text));
}

void json_read_arguments(const json_node *list, bool may_have_answer, field_set *fields)
{
    fields->given = 0;
    fields->cause = NULL;
    unsigned role = KEY_TREE;
    FOR_EACH_CHILD (each, list) {
        if (role > KEY_X &&
            !(role == KEY_ID && may_have_answer && answer_of_word(json_inside_of(each))))
            fields->cause =
                "a list of arguments must be [tree, n, x], with at most true or false more";
        if (role <= KEY_X || (role == KEY_ID && may_have_answer))
            set_field(fields, role == KEY_ID ? KEY_OUTPUT : role, each);
        role++;
    }
}

/* What each value is */

/* A list of three entries or more, and a number soon after it. */
static bool seems_to_hold_case(span text)
{
    enum { FEWEST_COMMAS = 2, LONGEST_GAP = 12 };
    const char *end = span_end(text);
    for (const char *at = text.at; (at = memchr(at, '[', (size_t)(end - at)));) {
        at = skip_spaces(at + 1, end);
        if (at == end || !is_digit(*at))
            continue;
        size_t commas = 0;
        for (; at < end && (is_digit(*at) || is_letter(*at) || is_one_of(*at, " ,-#")); at++)
            commas += *at == ',';
        for (const char *next = at + 1; commas >= FEWEST_COMMAS && next < end && *at == ']' &&
                                        next - at <= LONGEST_GAP + 1 && *next != '[';
             next++)
            if (is_digit(*next))
                return true;
    }
    return false;
}

static bool has_bracket(span text)
{
    return memchr(text.at, '[', text.length) || memchr(text.at, '{', text.length);
}

bool json_is_tree(const json_node *value)
{
    return value && (is_list(value) ||
                     (value->kind == JSON_STRING && (has_bracket(json_inside_of(value)) ||
                                                     starts_like_array(json_inside_of(value)))));
}

bool json_is_input(const json_node *value)
{
    if (!value || value->kind == JSON_STRING)
        return value && has_bracket(value->text);
    return value->kind == JSON_LIST ? value->size > 1 && json_is_tree(value + 1)
                                    : (value->facts & JSON_IS_RECORD) != 0;
}

/* Within an object, any other list of lists is nothing. Outside, it is a record with a fault. */
static bool is_triple(const json_node *list)
{
    const json_node *tree = list + 1;
    if (list->size == 1)
        return false;
    span text = json_inside_of(tree);
    bool is_quoted = tree->kind == JSON_STRING && span_starts_with(text, "[");
    bool has_entries = tree->kind == JSON_FLAT
                           ? tree->is_open || span_trim(json_inside(text)).length > 0
                           : tree->kind == JSON_LIST && tree->size > 1 &&
                                 tree[1].kind <= JSON_STRING && is_entry(json_inside_of(tree + 1));
    if (!list->is_in_object)
        return has_entries || (is_quoted && !seems_to_hold_case(text));
    const json_node *n = json_next(tree);
    size_t others = (size_t)(json_next(list) - n);
    return has_entries && (others == 2 || others == 3) && n[0].kind == JSON_WORD &&
           n[1].kind == JSON_WORD;
}

/* Whether a value under this role has one tree, or one input, for each of many records. */
static bool is_column(const json_node *value, unsigned role)
{
    if (!is_collection(value))
        return false;
    FOR_EACH_CHILD (cell, value) {
        span text = json_inside_of(cell);
        if (role == ROLE_INPUTS && json_is_input(cell))
            return true;
        if (role == ROLE_INPUTS || json_is_null(cell))
            continue;
        if (role == KEY_TREE)
            return (is_list(cell) && !(cell->facts & JSON_HAS_OBJECT_CASES)) ||
                   (cell->kind == JSON_STRING &&
                    (memchr(text.at, ',', text.length) || span_starts_with(text, "[")));
        return (!cell->name.at || is_digit(cell->name.at[is_quote(*cell->name.at)])) &&
               (cell->kind == JSON_STRING ? seems_to_hold_case(text)
                                          : cell->facts & JSON_IS_TRIPLE);
    }
    return false;
}

key_match json_key_of(const own_names *names, const json_node *name)
{
    char room[JSON_LONGEST_NAME];
    return name->kind == JSON_STRING && !name->is_open
               ? key_named(names, json_name(name->text, room))
               : (key_match){.key = KEY_OTHER};
}

static bool names_tree(const own_names *names, const json_node *columns)
{
    if (!is_list(columns))
        return false;
    FOR_EACH_CHILD (name, columns)
        if (json_key_of(names, name).key == KEY_TREE || json_key_of(names, name).key == KEY_INPUT)
            return true;
    return false;
}

unsigned json_table_part(const own_names *names, const field_set *fields)
{
    const json_node *tree = field(fields, KEY_TREE);
    unsigned body = tree ? KEY_TREE : KEY_INPUT;
    if (is_list(field(fields, ROLE_DATA)) && names_tree(names, field(fields, ROLE_COLUMNS)) &&
        !(fields->of[ROLE_DATA]->facts & JSON_HAS_OBJECT_CASES))
        return ROLE_DATA;
    if ((!field(fields, KEY_X) || is_collection(fields->of[KEY_X])) &&
        is_column(field(fields, body), body))
        return body;
    return !tree && field(fields, ROLE_OUTPUTS) &&
                   is_column(field(fields, ROLE_INPUTS), ROLE_INPUTS)
               ? ROLE_INPUTS
               : KEY_OTHER;
}

span json_answer_text(const json_node *value)
{
    json_cursor cursor = json_cursor_of(value);
    const json_node *only = is_list(value) ? json_take(&cursor) : NULL;
    span text = only ? only->text : value->text;
    return only && json_take(&cursor) ? value->text : text;
}

static bool has_verdict(const field_set *fields)
{
    for (key role = KEY_EXPECTED; role <= KEY_OUTPUT; role++) {
        span text = field(fields, role) ? json_answer_text(fields->of[role]) : span_of("");
        if (is_verdict(answer_parse(is_json_string(text) ? json_inside(text) : text)))
            return true;
    }
    return false;
}

static bool has_other_list(const json_node *object)
{
    FOR_EACH_CHILD (member, object)
        if (member->role >= KEY_OTHER &&
            (is_list(member) ||
             (member->kind == JSON_STRING && span_starts_with(json_inside_of(member), "["))))
            return true;
    return false;
}

static bool is_empty_list(const json_node *value)
{
    return value && value->kind == JSON_FLAT && !value->is_open &&
           span_trim(json_inside(value->text)).length == 0;
}

static bool is_empty_table(const field_set *fields)
{
    return is_empty_list(field(fields, KEY_INPUT)) && is_empty_list(field(fields, KEY_OUTPUT));
}

static unsigned facts_of_object(const own_names *names, json_node *object)
{
    field_set fields;
    json_read_members(names, object, &fields);
    const json_node *tree = field(&fields, KEY_TREE);
    if (tree && tree->kind == JSON_FLAT && !(fields.given & INPUT_ROLES))
        return JSON_IS_RECORD;
    if (json_table_part(names, &fields) != KEY_OTHER)
        return JSON_IS_TABLE;
    unsigned facts =
        json_is_tree(tree) && !(tree->facts & JSON_HAS_OBJECT_CASES) ? JSON_IS_RECORD : 0;
    for (key role = KEY_INPUT; role <= KEY_ARGS; role++) {
        json_node *input = (json_node *)field(&fields, role);
        if (json_is_input(input))
            facts = JSON_IS_RECORD;
        if (input && !(input->facts & JSON_IS_TABLE))
            input->facts |= JSON_IS_TAKEN;
    }
    if (facts)
        return facts;
    if (field(&fields, KEY_X) && has_verdict(&fields))
        return JSON_IS_QUERY;
    bool is_near = tree || (fields.given & INPUT_ROLES && !is_empty_table(&fields)) ||
                   (field(&fields, KEY_X) && (field(&fields, KEY_N) || has_other_list(object)));
    return is_near ? JSON_IS_NEAR : 0;
}

unsigned json_facts_within(const json_node *value)
{
    unsigned facts = 0;
    FOR_EACH_CHILD (child, value) {
        if (!(child->facts & JSON_IS_TAKEN))
            facts |= child->facts;
        else
            FOR_EACH_CHILD (inner, child)
                facts |=
                    inner->facts & JSON_IS_TAKEN ? inner->facts & JSON_HAS_TOO_DEEP : inner->facts;
    }
    return facts & INHERITED;
}

void json_classify(const own_names *names, json_node *nodes, size_t count)
{
    while (count > 0) {
        json_node *each = &nodes[--count];
        if (each->kind == JSON_TOO_DEEP)
            each->facts = JSON_HAS_TOO_DEEP;
        if (each->kind < JSON_LIST)
            continue;
        unsigned facts = each->kind == JSON_OBJECT ? facts_of_object(names, each)
                         : is_triple(each)         ? JSON_IS_TRIPLE
                                                   : 0;
        if (facts & (JSON_IS_NEAR | JSON_IS_QUERY))
            facts |= JSON_HAS_NEAR;
        else if (facts && !each->is_open)
            facts |= JSON_HAS_CASES | (facts & JSON_IS_TRIPLE ? 0 : JSON_HAS_OBJECT_CASES);
        each->facts = (uint16_t)(facts | json_facts_within(each));
    }
}

const json_node *json_only_record(const json_node *object)
{
    const json_node *found = NULL;
    if (object->kind != JSON_OBJECT || object->facts & (JSON_IS_RECORD | JSON_IS_TABLE))
        return NULL;
    FOR_EACH_CHILD (member, object) {
        if (!(member->facts & (JSON_HAS_CASES | JSON_IS_RECORD)))
            continue;
        if (found || !(member->facts & JSON_IS_RECORD) ||
            json_facts_within(member) & JSON_HAS_OBJECT_CASES)
            return NULL;
        found = member;
    }
    return found;
}

bool json_needs_whole(const own_names *names, const json_node *value)
{
    if (value->kind < JSON_LIST || json_only_record(value) ||
        value->facts & (JSON_IS_RECORD | JSON_IS_TABLE | JSON_IS_TRIPLE))
        return true;
    bool has_columns = false;
    FOR_EACH_CHILD (child, value) {
        has_columns |= child->role == ROLE_COLUMNS && names_tree(names, child);
        bool may_be_part = child->role == ROLE_DATA ? has_columns : child->role != KEY_OTHER;
        if (is_collection(child) && (child->is_open ? may_be_part : child->role == ROLE_INPUTS))
            return true;
    }
    return value->size > 1 && value[1].kind == JSON_FLAT && value[1].is_open && !value[1].name.at;
}

bool json_has_names(const json_node *value)
{
    const json_node *list =
        value->kind == JSON_LIST && value->size > 1 && value[1].kind == JSON_LIST ? value + 1
                                                                                  : value;
    return list->kind == JSON_LIST && list->size > 3 && list[1].kind == JSON_STRING &&
           !(list->facts & JSON_HAS_CASES);
}

span json_find_suspect(const json_node *value)
{
    for (const json_node *each = value; each < json_next(value); each++) {
        if (each->kind != JSON_STRING || each->role < KEY_OTHER || !seems_to_hold_case(each->text))
            continue;
        while (each > value &&
               (!each->name.at || is_digit(each->name.at[is_quote(*each->name.at)])))
            each -= each->parent;
        return !each->name.at               ? span_of("a list")
               : is_json_string(each->name) ? json_inside(each->name)
                                            : each->name;
    }
    return (span){0};
}

const char *cause_for_suspect(span name, arena *memory)
{
    return arena_printf(
               memory,
               "the string under '%s' seems to hold cases; --field input=NAME reads such a string",
               excerpt_of(name).text)
        .at;
}

bool json_could_hold_answer(span name, const json_node *value)
{
    json_cursor cursor = json_cursor_of(value);
    const json_node *first = value->kind <= JSON_STRING ? value : json_take(&cursor);
    return first && first->kind <= JSON_STRING && !first->is_open &&
           (first == value || !first->name.at ||
            is_digit(first->name.at[is_quote(*first->name.at)])) &&
           could_be_answer(name, json_inside_of(first));
}

void json_name_verdicts(const json_node *value, buffer *names)
{
    for (const json_node *each = value; each < json_next(value);) {
        char room[JSON_LONGEST_NAME];
        const json_node *owner = each - each->parent;
        bool is_nested = each->role == KEY_EXPECTED &&
                         !(owner->facts & (JSON_HAS_CASES | JSON_IS_TAKEN)) && each > value;
        span name =
            each->name.at && each->role >= KEY_OTHER ? json_name(each->name, room) : (span){0};
        if (is_nested)
            name_set_add(names, span_of("expected (in a nested object)"));
        else if (name.length > 0 && !is_digit(*name.at) && each->role != ROLE_OUTPUTS &&
                 json_could_hold_answer(name, each))
            name_set_add(names, name);
        each =
            each->facts & JSON_IS_ANSWERED || each->role == KEY_TREE ? json_next(each) : each + 1;
    }
}
