#include "parse/json/records.h"

#include "base/bits.h"
#include "base/name_set.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/json/tokenizer.h"
#include "parse/lines.h"

#define CAUSE_TOO_DEEP "the JSON is nested deeper than 256"

/* Records */

/* The key that a user meant is most likely among the first. */
static const char *with_keys(const char *cause, const json_node *value, arena *memory)
{
    enum { MOST_LISTED = 12, LONGEST_CAUSE = 200 };
    static const char opening[] = "; its keys are '";
    char text[LONGEST_CAUSE + MOST_LISTED * (sizeof(excerpt) + sizeof opening)];
    char *to = mempcpy(text, cause, strnlen(cause, LONGEST_CAUSE));
    size_t count = 0;
    FOR_EACH_CHILD (member, value) {
        char room[JSON_LONGEST_NAME];
        if (!member->name.at || count++ >= MOST_LISTED)
            continue;
        to = stpcpy(to, count == 1 ? opening : ", '");
        to = write_excerpt(to, json_name(member->name, room));
        *to++ = '\'';
    }
    return arena_copy(memory,
                      span_between(text, count > MOST_LISTED ? stpcpy(to, " and more") : to))
        .at;
}

record json_problem_of(const json_context *context, const json_node *value, const char *cause)
{
    record made = record_problem(0, TREECOLOR_STATUS_MISSING_FIELD,
                                 with_keys(cause, value, context->out->memory));
    made.origin.fields = json_list_members(context, value, JSON_HAS_TOO_DEEP, NULL);
    field_set own = {0};
    if (value->kind == JSON_OBJECT)
        json_read_members(&context->rules->names, value, &own);
    made.origin.roles = (uint16_t)(own.given & bits_below(KEY_COUNT));
    return made;
}

static span text_of(const json_node *value, arena *memory)
{
    return json_is_null(value) ? (span){0} : json_text(value->text, memory);
}

span json_open_id(const own_names *names, const json_node *value, arena *memory)
{
    for (const json_node *each = value; each < json_next(value); each++) {
        if (!each->is_open || !(each->facts & JSON_IS_RECORD))
            continue;
        field_set fields;
        json_read_members(names, each, &fields);
        return field(&fields, KEY_ID) && !fields.of[KEY_ID]->is_open
                   ? text_of(fields.of[KEY_ID], memory)
                   : (span){0};
    }
    return (span){0};
}

static bool has_tree_of_its_own(const json_node *input)
{
    return json_is_input(input) && input->kind != JSON_STRING;
}

static void mark_game(const field_set *fields)
{
    for (key role = KEY_TREE; role <= KEY_X; role++)
        json_mark(field(fields, role), JSON_IS_READ);
}

static void merge_fields(field_set *own, const field_set *inner, arena *memory)
{
    own->cause = own->cause ? own->cause : inner->cause;
    for (key role = KEY_TREE; role < KEY_OTHER; role++) {
        bool is_integer = role == KEY_N || role == KEY_X;
        if (is_integer &&
            fields_disagree(text_of(field(own, role), memory), text_of(field(inner, role), memory)))
            own->cause = key_given_twice(role);
        if (field(inner, role) &&
            (!field(own, role) || (is_integer && !json_is_null(inner->of[role]))))
            set_field(own, role, inner->of[role]);
    }
}

/* Puts the fields of an object's `input` in its place, unless it has a tree of its own. That input
 * may have one in turn. A string stays, for the text format to read. */
static void join_input(const own_names *names, field_set *own, arena *memory)
{
    mark_game(own);
    while (own->given & INPUT_ROLES) {
        const json_node *args = field(own, KEY_ARGS);
        const json_node *input = field(own, KEY_INPUT);
        bool has_tree = json_is_tree(field(own, KEY_TREE));
        if ((json_is_input(input) && json_is_input(args)) ||
            (has_tree && (has_tree_of_its_own(input) || has_tree_of_its_own(args))))
            own->cause = key_given_twice(KEY_TREE);
        input = !input || json_is_input(args) ? args : input;
        own->given &= ~(INPUT_ROLES | (!has_tree && json_is_input(input) ? 1U << KEY_TREE : 0));
        json_mark(has_tree ? NULL : input, JSON_IS_READ);
        if (has_tree || !input || input->kind < JSON_LIST) {
            if (!has_tree && input && input->kind == JSON_STRING)
                set_field(own, KEY_INPUT, input);
            return;
        }
        field_set inner;
        if (input->kind == JSON_OBJECT)
            json_read_members(names, input, &inner);
        else
            json_read_arguments(input, false, &inner);
        mark_game(&inner);
        merge_fields(own, &inner, memory);
    }
}

static key best_rank(const field_set *fields, arena *memory, span *text)
{
    for (key role = KEY_EXPECTED; role <= KEY_OUTPUT && fields->given & ANSWER_ROLES; role++) {
        if (!field(fields, role))
            continue;
        *text = json_text(json_answer_text(fields->of[role]), memory);
        if (!is_no_value(span_trim(*text)))
            return role;
    }
    *text = (span){0};
    return KEY_OTHER;
}

/* Returns the cause of a `syntax` row, or NULL. `lender` may be NULL. */
static const char *take_answer(const field_set *own, const field_set *lender, arena *memory,
                               span *text)
{
    key rank = best_rank(own, memory, text);
    span lent = {0};
    key lent_rank = lender ? best_rank(lender, memory, &lent) : KEY_OTHER;
    bool is_tie = lender && lent.at && lent_rank == rank;
    bool is_one_name = is_tie && are_of_one_name(lender->rank[rank], own->rank[rank]);
    bool is_lent = lender && (lent_rank < rank ||
                              (is_tie && !is_one_name && lender->rank[rank] < own->rank[rank]));
    bool differs = is_one_name && answer_parse(lent) != answer_parse(*text);
    *text = is_lent ? lent : *text;
    if (text->at)
        json_mark(is_lent ? lender->of[lent_rank] : own->of[rank], JSON_IS_READ);
    if (lent.at && lender->cause)
        return lender->cause;
    return differs ? key_given_twice(rank) : own->cause;
}

/* `lender` may be NULL. Returns NULL without memory. */
static record *add_record(const json_context *context, const json_node *place, field_set *fields,
                          const field_set *lender)
{
    arena *memory = context->out->memory;
    record *made =
        record_start(context->out, RECORD_ARRAY, json_line_at(context->lines, place->text.at));
    if (!made)
        return NULL;
    unsigned roles = fields->given | (lender ? lender->given & (ANSWER_ROLES | 1U << KEY_ID) : 0);
    join_input(&context->rules->names, fields, memory);
    const json_node *tree = json_is_null(field(fields, KEY_TREE)) ? NULL : fields->of[KEY_TREE];
    const json_node *id = field(fields, KEY_ID);
    id = json_is_null(id) && lender ? field(lender, KEY_ID) : id;
    id = json_is_null(id) && context->scope ? context->scope->id : id;
    made->kind = !tree && field(fields, KEY_INPUT) ? RECORD_TEXT : RECORD_ARRAY;
    made->body = text_of(tree ? tree : field(fields, KEY_INPUT), memory);
    made->limit = tree && made->body.at == json_inside_of(tree).at ? context->limit : NULL;
    made->n = text_of(field(fields, KEY_N), memory);
    made->x = text_of(field(fields, KEY_X), memory);
    made->id = text_of(id, memory);
    json_mark(made->id.length > 0 ? id : NULL, JSON_IS_READ);
    roles |= fields->given | (id ? 1U << KEY_ID : 0);
    made->origin = (record_origin){.source = place->text,
                                   .roles = (uint16_t)(roles & bits_below(KEY_COUNT)),
                                   .is_id_json = id && id->kind != JSON_STRING};
    const char *cause = take_answer(fields, lender, memory, &made->answer);
    if (cause)
        record_spoil(made, TREECOLOR_STATUS_SYNTAX, cause);
    else if (tree && tree->kind == JSON_WORD)
        record_spoil(made, TREECOLOR_STATUS_SYNTAX,
                     "the tree must be an array, in brackets or in a string");
    return made;
}

static void add_problem(const json_context *context, const json_node *place,
                        treecolor_status status, const char *cause)
{
    record_add_problem(context->out, json_line_at(context->lines, place->text.at), status, cause);
    if (place->text.length <= context->rules->max_record)
        record_set_source(context->out, place->text);
}

static bool refuse_size(const json_context *context, const json_node *value)
{
    bool is_too_deep = value->facts & JSON_HAS_TOO_DEEP;
    if (is_too_deep || value->text.length > context->rules->max_record)
        add_problem(context, value, TREECOLOR_STATUS_TOO_LARGE,
                    is_too_deep ? CAUSE_TOO_DEEP : CAUSE_TOO_LONG);
    return is_too_deep || value->text.length > context->rules->max_record;
}

/* What a record that was read from an object lacks, or NULL. */
static const char *lack_of(const parse_rules *rules, const record *made, const json_node *object)
{
    if (made->kind == RECORD_TEXT)
        return object->facts & JSON_IS_RECORD ? NULL : CAUSE_EMPTY_INPUT;
    if (made->kind != RECORD_ARRAY)
        return NULL;
    return is_no_value(span_trim(made->body)) ? CAUSE_NO_TREE
           : made->x.at || rules->has_x       ? NULL
                                              : CAUSE_NO_X;
}

/* For an object, or a list of arguments. Returns NULL if it has no record to show for it. */
static record *add_value(const json_context *context, const json_node *value,
                         const json_node *lender)
{
    const own_names *names = &context->rules->names;
    field_set fields;
    field_set lent;
    if (refuse_size(context, value))
        return NULL;
    if (value->kind == JSON_OBJECT)
        json_read_members(names, value, &fields);
    else
        json_read_arguments(value, true, &fields);
    if (lender)
        json_read_members(names, lender, &lent);
    if (lender && value->role == ROLE_INPUTS && field(&lent, ROLE_OUTPUTS))
        set_field(&lent, KEY_OUTPUT, lent.of[ROLE_OUTPUTS]);
    record *made = add_record(context, value, &fields, lender ? &lent : NULL);
    if (!made)
        return NULL;
    const char *lack = value->kind == JSON_OBJECT ? lack_of(context->rules, made, value) : NULL;
    if (lack)
        made->cause = with_keys(lack, value, context->out->memory);
    if (lender)
        made->origin.source = lender->text;
    made->origin.fields = field_list_join(
        json_list_inputs(context, value),
        json_list_members(context, lender, JSON_HAS_TOO_DEEP, json_outer_fields(context)));
    return made;
}

/* Tables */

typedef struct table_column {
    json_node head; /* for its name, role and rank */
    json_cursor cursor;
    const json_node *cell; /* in the row at hand, or NULL */
} table_column;

/* Goes down all columns of a table at once. The first has the trees, or in `split` form the rows,
 * whose cells then fill the columns from `own_width` on. */
typedef struct table_cursor {
    json_context context;
    const json_node *table;
    const json_node *body;
    table_column *columns;
    size_t case_width; /* the first so many hold the case */
    size_t own_width;
    size_t width;
} table_cursor;

static void add_column(table_cursor *self, const json_node *member, key_match match)
{
    table_column *made = &self->columns[self->width++];
    *made = (table_column){*member, json_cursor_of(member), NULL};
    made->head.role = (uint8_t)match.key;
    made->head.rank = match.rank;
    json_mark(member, JSON_IS_COLUMN);
}

/* One lost value would shift all after it. */
static bool go_together(const json_node *column, const json_node *other)
{
    json_cursor cursors[] = {json_cursor_of(column), json_cursor_of(other)};
    for (;;) {
        const json_node *cells[] = {json_take(&cursors[0]), json_take(&cursors[1])};
        if (!cells[0] || !cells[1] || !span_equals(cells[0]->name, cells[1]->name))
            return !cells[0] && !cells[1];
    }
}

#define CAUSE_RAGGED "the columns of this table differ in their lengths or their index"

/* These return why there can be no rows, or NULL. */

static const char *add_case_columns(table_cursor *self, const field_set *fields)
{
    for (key role = KEY_TREE; role < KEY_ARGS; role++) {
        const json_node *column = field(fields, role);
        if (is_collection(column) && !go_together(column, self->body))
            return CAUSE_RAGGED;
        if (is_collection(column))
            add_column(self, column, (key_match){role, fields->rank[role]});
        else if (role <= KEY_OUTPUT && role != KEY_ID && !json_is_null(column))
            return "the trees are a column, so n, x and the answers must be columns too";
    }
    return fields->cause;
}

/* A list, or an object whose keys are numbers. Any other member holds for every row. */
static bool looks_like_column(const json_node *member)
{
    return is_list(member) || (member->kind == JSON_OBJECT && member->size > 1 &&
                               is_digit(member[1].name.at[is_quote(*member[1].name.at)]));
}

static const char *add_other_columns(table_cursor *self, bool have_roles)
{
    const parse_rules *rules = self->context.rules;
    FOR_EACH_CHILD (member, self->table) {
        span name = json_text(member->name, self->context.out->memory);
        bool has_role = have_roles && member->role < KEY_ARGS;
        if (member->facts & JSON_IS_COLUMN || !is_collection(member) ||
            !(has_role || field_is_wanted(rules, name)))
            continue;
        if (go_together(member, self->body)) {
            add_column(self, member,
                       (key_match){has_role ? member->role : KEY_OTHER, member->rank});
        } else if (looks_like_column(member)) {
            if (!has_role && !rules->lists_all_fields)
                return CAUSE_RAGGED;
            json_mark(member, JSON_IS_COLUMN);
            name_set_add(self->context.out->lost, name);
        }
    }
    return NULL;
}

static const char *open_table(table_cursor *self, field_set *fields, unsigned part)
{
    const json_node *names = part == ROLE_DATA ? fields->of[ROLE_COLUMNS] : NULL;
    size_t room = KEY_COUNT + (names ? names->size : 0);
    FOR_EACH_CHILD (member, self->table)
        room++;
    self->body = fields->of[part];
    self->columns = arena_take(self->context.out->memory, room, sizeof *self->columns);
    if (!self->columns)
        return CAUSE_TOO_LONG; /* and the arena has failed */
    if (part == ROLE_INPUTS) {
        set_field(fields, KEY_INPUT, fields->of[ROLE_INPUTS]);
        set_field(fields, KEY_OUTPUT, fields->of[ROLE_OUTPUTS]);
    }
    const char *cause = names ? NULL : add_case_columns(self, fields);
    self->case_width = self->width;
    json_mark(self->body, JSON_IS_COLUMN);
    json_mark(names, JSON_IS_COLUMN);
    cause = cause ? cause : add_other_columns(self, !names);
    self->own_width = self->width;
    for (const json_node *name = names ? names + 1 : NULL; name && name < json_next(names);
         name = json_next(name)) {
        add_column(self, name, json_key_of(&self->context.rules->names, name));
        self->columns[self->width - 1].head.name = name->text;
    }
    json_enter_scope(&self->context, self->table);
    return cause;
}

/* The entries of a flat list share one node, so each gets a copy. */
static void take_cell(table_column *column, json_cursor *from)
{
    const json_node *cell = json_take(from);
    if (cell == &from->entry) {
        column->cursor.entry = (json_node){cell->text, .size = 1, .role = KEY_OTHER};
        cell = &column->cursor.entry;
    }
    column->cell = cell;
}

/* A row has no text of its own here, so its source is a list of its cells. */
static span source_of_row(const table_cursor *self)
{
    size_t length = 1;
    for (size_t i = 0; i < self->case_width; i++)
        length += self->columns[i].cell->text.length + 1;
    char *list = arena_take(self->context.out->memory, length, 1);
    char *to = list;
    for (size_t i = 0; list && i < self->case_width; i++) {
        *to = i == 0 ? '[' : ',';
        to = mempcpy(to + 1, self->columns[i].cell->text.at, self->columns[i].cell->text.length);
    }
    if (list)
        *to++ = ']';
    return span_between(list, to);
}

static field_list *list_cells(const table_cursor *self)
{
    const json_context *context = &self->context;
    if (!rules_want_fields(context->rules))
        return NULL;
    field_list *cells = field_list_new(self->width, NULL, context->out->memory);
    field_list *inputs = NULL;
    for (const table_column *each = self->columns; each < self->columns + self->width; each++) {
        if (each->cell)
            json_list_field(context, each->head.name, each->cell, cells);
        if (each->cell && each->cell->facts & JSON_IS_READ && is_input_key(each->head.role))
            inputs = json_list_inputs(context, each->cell);
    }
    return field_list_join(field_list_join(cells, inputs), json_outer_fields(context));
}

/* `row` is the body's value for it. Returns whether it has an answer. */
static bool add_table_row(table_cursor *self, const json_node *row)
{
    const parse_rules *rules = self->context.rules;
    bool is_split = self->own_width < self->width;
    json_cursor values = is_list(row) ? json_cursor_of(row) : (json_cursor){0};
    field_set cells = {0};
    const table_column *unread = NULL;
    bool is_ragged = false;
    for (size_t i = 0; i < self->width && !is_ragged; i++) {
        table_column *each = &self->columns[i];
        take_cell(each, i < self->own_width ? &each->cursor : &values);
        is_ragged = !each->cell;
        if (each->cell)
            json_offer(&rules->names, &each->head, each->cell, &cells);
        if (!unread && each->cell && i >= self->own_width && each->head.role == KEY_OTHER &&
            json_could_hold_answer(each->head.name, each->cell))
            unread = each;
    }
    if (is_split && (is_ragged || json_take(&values)))
        cells.cause = "the row has not as many values as there are columns";
    record *made = add_record(&self->context, self->table, &cells, NULL);
    if (!made)
        return true;
    made->origin.source = is_split               ? row->text
                          : rules->keeps_origins ? source_of_row(self)
                                                 : (span){0};
    made->origin.fields = is_ragged ? NULL : list_cells(self);
    if (unread && !made->answer.at)
        name_set_add(self->context.out->unread, json_inside_of(&unread->head));
    return made->answer.at != NULL;
}

/* Returns whether every row has an answer. */
static bool add_table(const json_context *context, const json_node *table)
{
    field_set fields;
    json_read_members(&context->rules->names, table, &fields);
    if (refuse_size(context, table))
        return true;
    table_cursor self = {*context, .table = table};
    const char *cause =
        open_table(&self, &fields, json_table_part(&context->rules->names, &fields));
    if (cause)
        add_problem(context, table, TREECOLOR_STATUS_SYNTAX, cause);
    bool is_answered = !cause;
    json_cursor rows = json_cursor_of(self.body);
    for (const json_node *row; !cause && (row = json_take(&rows));)
        is_answered &= add_table_row(&self, row);
    return is_answered;
}

/* Rows */

/* The walk that adds rows. `record` and `named` are the outermost such values round it, or NULL. */
typedef struct walk {
    json_context context;
    json_node *root;
    const json_node *record;
    const json_node *named;  /* an object with a list of names */
    const json_node *lender; /* the innermost object round it, if that lends */
} walk;

static bool has_loose_answer(const own_names *names, const json_node *value)
{
    field_set fields = {0};
    if (names->has_paths && value->kind == JSON_OBJECT)
        json_read_members(names, value, &fields);
    const json_node *nested = field(&fields, KEY_EXPECTED);
    if (nested && is_verdict(answer_parse(json_inside_of(nested))))
        return true;
    FOR_EACH_CHILD (each, value) {
        bool is_answer =
            each->role == ROLE_OUTPUTS || (each->role < KEY_OTHER && is_answer_key(each->role));
        if (value->kind == JSON_LIST
                ? answer_of_word(json_inside_of(each))
                : is_answer && !(each->facts & JSON_HAS_CASES) &&
                      (is_collection(each) || is_verdict(answer_parse(json_inside_of(each)))))
            return true;
    }
    return false;
}

static void add_case(const walk *self, json_node *value)
{
    const json_context *context = &self->context;
    bool is_answered = true;
    if (value->facts & JSON_IS_TABLE) {
        is_answered = add_table(context, value);
    } else {
        record *made =
            add_value(context, value, self->lender == value - value->parent ? self->lender : NULL);
        is_answered = !made || made->answer.at;
        if (made && value->kind == JSON_LIST && (self->named || context->is_under_names))
            record_spoil(made, TREECOLOR_STATUS_MISSING_FIELD,
                         "this row is not read by position, since its table may have a header; "
                         "put the names under 'columns', and the rows under 'data'");
    }
    value->facts |= is_answered ? JSON_IS_ANSWERED : JSON_HAS_UNANSWERED;
}

/* For a value that holds no case, and nothing that got a row. */
static void add_other(const walk *self, const json_node *value)
{
    const json_context *context = &self->context;
    const json_node *owner = value - value->parent;
    bool is_among_records =
        (value == self->root ? context->is_among_records
                             : owner->kind == JSON_LIST && owner->facts & JSON_HAS_CASES) &&
        (value->kind == JSON_OBJECT || (is_list(value) && !value->is_in_object &&
                                        span_trim(json_inside(value->text)).length > 0));
    bool is_outside = !self->record && !context->is_in_field;
    if (value->facts & JSON_IS_QUERY ||
        (is_outside && (value->facts & JSON_IS_NEAR || is_among_records))) {
        record *made = add_value(context, value, NULL);
        span suspect = json_find_suspect(value);
        if (made && value->facts & JSON_IS_QUERY && !is_outside)
            record_spoil(
                made, TREECOLOR_STATUS_MISSING_FIELD,
                "this has x and an answer, but no tree of its own; give each case its tree");
        else if (made && (suspect.at || !(value->facts & JSON_HAS_NEAR)))
            record_spoil(made, TREECOLOR_STATUS_MISSING_FIELD,
                         suspect.at ? cause_for_suspect(suspect, context->out->memory)
                                    : with_keys(CAUSE_AMONG_RECORDS, value, context->out->memory));
    } else if (value->kind == JSON_TOO_DEEP && !self->record) {
        (void)refuse_size(context, value);
    }
}

/* Once all within it have had their turn. */
static void leave(walk *self, json_node *value)
{
    unsigned facts = value->facts;
    self->record = self->record == value ? NULL : self->record;
    self->named = self->named == value ? NULL : self->named;
    if (self->context.scope && self->context.scope->object == value)
        self->context.scope = self->context.scope->outer;
    if (facts & JSON_IS_TAKEN) {
        /* Its owner has the row. */
    } else if (facts & (JSON_IS_RECORD | JSON_IS_TABLE) ||
               (facts & JSON_IS_TRIPLE && !self->record && !self->context.is_in_field)) {
        add_case(self, value);
    } else if (facts & JSON_HAS_CASES) {
        if (facts & JSON_HAS_UNANSWERED && has_loose_answer(&self->context.rules->names, value) &&
            !json_only_record(value))
            record_add_problem(self->context.out, json_line_at(self->context.lines, value->text.at),
                               TREECOLOR_STATUS_MISSING_FIELD, CAUSE_LOOSE_ANSWER);
    } else if (facts & JSON_IS_QUERY ||
               !(json_facts_within(value) & (JSON_HAS_NEAR | JSON_HAS_TOO_DEEP))) {
        add_other(self, value);
    }
    (value - value->parent)->facts |= value->facts & JSON_HAS_UNANSWERED;
}

/* Returns whether anything within it may give a row. */
static bool enter(walk *self, const json_node *value)
{
    if (value->size == 1 || value->facts & JSON_IS_TABLE || !json_facts_within(value))
        return false;
    if (!self->record && value->facts & (JSON_IS_RECORD | JSON_IS_TRIPLE))
        self->record = value;
    if (json_only_record(value))
        self->lender = value;
    else if (value->kind == JSON_OBJECT)
        json_enter_scope(&self->context, value);
    if (!self->named && value->kind == JSON_OBJECT)
        FOR_EACH_CHILD (member, value)
            self->named = json_has_names(member) ? value : self->named;
    return true;
}

void json_add_rows(const json_context *context, json_node *value)
{
    walk self = {*context, .root = value};
    for (json_node *each = value;; each += each->size) {
        while (enter(&self, each))
            each++;
        leave(&self, each);
        while (each > value && json_next(each) == json_next(each - each->parent))
            leave(&self, each -= each->parent);
        if (each == value)
            break;
    }
    if (value->facts & JSON_HAS_UNANSWERED)
        json_name_verdicts(value, context->out->unread);
}
