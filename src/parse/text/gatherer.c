#include "parse/text/gatherer.h"

#include "parse/array.h"

/* A verdict in prose casts doubt on a record that ended at most so many lines before. */
enum { DOUBT_REACH = 3 };

typedef enum action {
    PASS,
    FINISH, /* the record */
    CLOSE,  /* its fields */
    BEGIN,  /* another record, with this field */
    ADD,    /* this field; if the record has it already, BEGIN */
    TREE,   /* BEGIN, unless this list is a further argument */
    EXTRA,  /* a number after x: an answer, or else one too many */
    ANSWER,
    BARE, /* ANSWER, if the record has only just ended */
    STRAY,
    DOUBT,
    CELL
} action;

/* clang-format off */
static const action actions[GATHERER_STATES][FACT_KINDS] = {
/*                   blank  input   own tree list   tree   field  number verdict answer  doubt  cell */
    [NO_RECORD]   = {PASS,  PASS,   PASS,    BEGIN, BEGIN, BEGIN, BEGIN, STRAY,  STRAY,  DOUBT, PASS},
    [NAMES_ONLY]  = {CLOSE, FINISH, PASS,    ADD,   ADD,   ADD,   ADD,   STRAY,  ANSWER, DOUBT, CELL},
    [LOST_LIST]   = {CLOSE, FINISH, FINISH,  BEGIN, BEGIN, ADD,   ADD,   BARE,   ANSWER, PASS,  CELL},
    [NEEDS_X]     = {CLOSE, FINISH, FINISH,  BEGIN, TREE,  ADD,   ADD,   BARE,   ANSWER, DOUBT, CELL},
    [WHOLE]       = {CLOSE, FINISH, FINISH,  BEGIN, TREE,  ADD,   EXTRA, BARE,   ANSWER, DOUBT, CELL},
    [FIELDS_OVER] = {PASS,  FINISH, FINISH,  BEGIN, BEGIN, BEGIN, BEGIN, STRAY,  ANSWER, DOUBT, CELL},
};
/* clang-format on */

void gather_finish(gatherer *self)
{
    /* In code, an n or an x without a list is some variable. */
    bool is_variable =
        self->is_among_code && !is_filled(self->draft.fields[KEY_TREE]) && !self->draft.cause;
    if (self->state != NO_RECORD && !is_variable)
        self->has_had_record |=
            draft_finish(&self->draft, self->view, self->rules->max_record, self->out);
    self->state = NO_RECORD;
    self->is_awaiting = false;
}

void gather_report_stray(gatherer *self)
{
    if (self->stray.line > 0 && self->stray.verdict != ANSWER_NONE)
        record_add_problem(self->out, self->stray.line - 1, TREECOLOR_STATUS_MISSING_FIELD,
                           "this answer has no record of its own before it; each answer must "
                           "follow its record, or all of them are shifted");
    self->stray.line = 0;
}

static bool has(const gatherer *self, key field)
{
    return self->draft.seen >> field & 1;
}

static bool is_on_this_line(const gatherer *self)
{
    return self->draft.last_line == self->line;
}

static void open_draft(gatherer *self, uint64_t start)
{
    uint64_t taken = draft_end(&self->draft);
    self->draft = (text_draft){
        .answer_rank = KEY_OTHER,
        .source_start = taken > self->line_start && taken <= start ? taken : self->line_start,
        .whole = {start, start},
        .line = self->line,
        .last_line = self->line};
    self->draft_start = self->line_start;
    self->draft_is_commented = self->is_commented;
    self->draft_has_mark = self->has_mark;
    self->draft_is_bindings = true;
}

static void begin(gatherer *self, const fact *first)
{
    gather_finish(self);
    const stray *above = &self->stray;
    self->has_answer_above = above->line == self->line && above->line > 0 && above->is_commented &&
                             above->verdict != ANSWER_NONE && !self->is_commented;
    gather_report_stray(self);
    open_draft(self,
               first->value.at ? window_offset(self->view, first->value.at) : self->line_start);
}

static key field_of(const gatherer *self, const fact *given)
{
    if (given->kind == FACT_NUMBER)
        return has(self, KEY_N) || has(self, KEY_X) ? KEY_X : KEY_N;
    return given->kind == FACT_FIELD ? given->key : KEY_TREE;
}

static void set_tree(gatherer *self, const fact *given)
{
    if (given->name.at)
        self->draft.tree_name = window_extent(self->view, given->name);
    if (given->form == TOKEN_OPEN_LIST)
        self->list_closer = closer_of(*given->value.at);
    else if (given->form == TOKEN_BROKEN_LIST)
        draft_spoil(&self->draft, "the array lacks a bracket; it must stand between [ and ]");
    else if (given->form != TOKEN_LIST)
        draft_spoil(&self->draft, "the tree must be an array, between [ and ]");
}

static void set_field(gatherer *self, key field, const fact *given)
{
    text_draft *draft = &self->draft;
    draft->has_names |= given->kind == FACT_TREE || given->kind == FACT_FIELD;
    draft->last_line = self->line;
    if (field == KEY_OTHER) {
        draft->argument = window_extent(self->view, given->name);
        draft->has_list_argument |= given->form <= TOKEN_BROKEN_LIST;
    } else {
        draft->seen |= 1U << field;
        draft->fields[field] = window_extent(self->view, given->value);
        draft->whole.end = draft->fields[field].end;
    }
    if (field == KEY_TREE)
        set_tree(self, given);
    if (has(self, KEY_TREE))
        self->state = has(self, KEY_X) ? WHOLE : NEEDS_X;
    else
        self->state = draft->has_names ? NAMES_ONLY : LOST_LIST;
}

static void begin_with(gatherer *self, const fact *given)
{
    begin(self, given);
    set_field(self, field_of(self, given), given);
}

static void take_stray(gatherer *self, const fact *given)
{
    answer verdict = answer_parse(given->value);
    if (!is_verdict(verdict))
        return;
    gather_finish(self);
    if (self->has_had_record)
        gather_report_stray(self);
    if (self->stray.line == 0 || self->stray.verdict == ANSWER_NONE)
        self->stray =
            (stray){self->line + 1, verdict, given->kind == FACT_ANSWER, self->is_commented};
}

static void take_answer(gatherer *self, const fact *given)
{
    text_draft *draft = &self->draft;
    key rank = given->kind == FACT_ANSWER ? given->key : KEY_OUTPUT;
    if (rank == draft->answer_rank ||
        (self->has_answer_above && self->is_commented && !is_on_this_line(self))) {
        take_stray(self, given);
        return;
    }
    if (rank < draft->answer_rank && answer_parse(given->value) != ANSWER_NONE) {
        draft->answer_rank = rank;
        draft->answer = window_extent(self->view, given->value);
        draft->last_line = self->line;
    }
    if (self->state != NAMES_ONLY || given->kind != FACT_ANSWER)
        self->state = FIELDS_OVER;
}

static void take_extra(gatherer *self, const fact *given, bool is_alone)
{
    if (is_on_this_line(self))
        draft_spoil(&self->draft,
                    "there is a number that is neither n nor x; remove it or name it, or give the "
                    "table a header and use --field");
    else if (is_alone && self->draft.last_line + 1 == self->line &&
             is_verdict(answer_parse(given->value)))
        take_answer(self, given);
    else
        begin_with(self, given);
}

static void take_doubt(gatherer *self, const fact *given)
{
    if (self->state == NO_RECORD && self->stray.line == 0)
        self->stray = (stray){.line = self->line + 1};
    if (self->state == NO_RECORD || self->line - self->draft.last_line > DOUBT_REACH)
        return;
    self->draft.doubt_line = self->line + 1;
    if (given->key == KEY_ANSWER)
        self->draft.other_verdict = answer_parse(given->value);
}

static void spoil_as_row(gatherer *self)
{
    draft_spoil(&self->draft, "this is a row of a table, which is not read by position; put the "
                              "table first in its file, under a header, and name its columns with "
                              "--field");
}

static void take_fact(gatherer *self, const fact *given, bool is_alone)
{
    switch (actions[self->state][given->kind]) {
    case PASS:
        break;
    case FINISH:
        gather_finish(self);
        break;
    case CLOSE:
        self->state = FIELDS_OVER;
        break;
    case TREE:
        if (given->name.at && is_on_this_line(self) && !(has(self, KEY_N) && has(self, KEY_X)))
            set_field(self, KEY_OTHER, given);
        else
            begin_with(self, given);
        break;
    case ADD:
        if (!has(self, field_of(self, given))) {
            set_field(self, field_of(self, given), given);
            break;
        }
        /* fall through */
    case BEGIN:
        begin_with(self, given);
        break;
    case EXTRA:
        take_extra(self, given, is_alone);
        break;
    case BARE:
        if (self->draft.last_line + 1 < self->line) {
            take_stray(self, given);
            break;
        }
        /* fall through */
    case ANSWER:
        take_answer(self, given);
        break;
    case STRAY:
        take_stray(self, given);
        break;
    case DOUBT:
        take_doubt(self, given);
        break;
    case CELL:
        spoil_as_row(self);
        break;
    }
}

void gather_broken_list(gatherer *self, span text)
{
    self->is_awaiting = false;
    take_fact(self, &(fact){FACT_LIST, KEY_OTHER, TOKEN_BROKEN_LIST, .value = text}, false);
}

/* A name at the end of a line ends the record before it, if its value would. */
static void await_value(gatherer *self, const fact *name)
{
    if (name->kind != FACT_ANSWER) {
        action next = actions[self->state][name->kind];
        if (next != ADD || has(self, field_of(self, name))) {
            begin(self, name);
            self->state = NAMES_ONLY;
        }
        self->draft.last_line = self->line;
    }
    self->awaited = *name;
    self->awaited_name = name->name.at ? window_extent(self->view, name->name) : (extent){0};
    self->awaited_line = self->line;
    self->is_awaiting = true;
}

/* Joins the awaited name to the value that starts the line, if one does. Past a blank line only
 * a lead-in waits, and only for a verdict. Returns how many of the line's facts that took. */
static size_t take_awaited(gatherer *self, const text_line *line)
{
    size_t skipped = fact_count(line) > 0 && fact_at(line, 0)->kind == FACT_OWN_TREE;
    const fact *first = skipped < fact_count(line) ? fact_at(line, skipped) : NULL;
    fact joined = self->awaited;
    bool is_lead_in = joined.kind == FACT_ANSWER;
    if (first && first->kind == FACT_BLANK && is_lead_in)
        return 0;
    self->is_awaiting = false;

    bool is_next_line = self->awaited_line + 1 == self->line;
    if (first &&
        (first->kind == FACT_LIST ? !is_lead_in
                                  : first->kind == FACT_NUMBER || first->kind == FACT_VERDICT)) {
        joined.form = first->form;
        joined.value = first->value;
    } else if (line->lone_word.at && fact_count(line) == 0 && !self->is_commented &&
               !memchr(line->lone_word.at, ':', (size_t)(line->end - line->lone_word.at))) {
        joined.value = line->lone_word;
    }
    if (!joined.value.at || (!is_next_line && !is_verdict(answer_parse(joined.value))))
        return 0;
    if (joined.key == KEY_OTHER) {
        if (draft_is_too_long(&self->draft, self->rules->max_record))
            return 0;
        joined.name = window_span(self->view, self->awaited_name);
        joined.kind =
            joined.form <= TOKEN_BROKEN_LIST && !has(self, KEY_TREE) ? FACT_TREE : FACT_FIELD;
    }
    take_fact(self, &joined, false);
    return first ? skipped + 1 : 0;
}

static void follow_table(gatherer *self, const text_line *line)
{
    if (line->row.count == 0)
        self->header = line->header;
    else if (line->row.delimiter == self->header.delimiter &&
             (line->row.count == self->header.count ||
              (self->header.has_our_names && self->header.count > 2 &&
               line->row.count == self->header.count + 1)))
        spoil_as_row(self);
}

/* An item of YAML that has several lines is one record, wherever its answer stands. */
static void follow_item(gatherer *self, const text_line *line)
{
    if (line->starts_item && self->item_lines > 1)
        gather_finish(self);
    self->item_lines = line->starts_item ? 1 : line->is_indented ? self->item_lines + 1 : 0;
    if (self->item_lines > 0 && self->state == NO_RECORD && fact_count(line) > 0 &&
        fact_at(line, 0)->kind == FACT_ANSWER) {
        begin(self, fact_at(line, 0));
        self->state = NAMES_ONLY;
    }
}

void gather_line(gatherer *self, const text_line *line)
{
    if (line->is_markup) { /* its neighbours count as adjacent */
        self->draft.last_line += self->draft.last_line + 1 == self->line;
        self->awaited_line += self->awaited_line + 1 == self->line;
        return;
    }
    size_t count = fact_count(line);
    bool follows_name = self->is_awaiting && self->awaited.kind != FACT_ANSWER;
    if (line->starts_item || self->item_lines > 0)
        follow_item(self, line);
    for (size_t i = self->is_awaiting ? take_awaited(self, line) : 0; i < count; i++) {
        const fact *each = fact_at(line, i);
        if (each->kind < FACT_LIST || each->value.at) {
            take_fact(self, each, count == 1);
            continue;
        }
        await_value(self, each);
        if (follows_name && i == 0 && !line->is_bindings) /* names alone, as in an HTML table */
            spoil_as_row(self);
    }
    if (line->is_bindings && self->state == NO_RECORD && !self->has_had_record) {
        open_draft(self, self->line_start); /* "expected = True" may start some code too */
        self->state = NAMES_ONLY;
    }
    if (is_on_this_line(self))
        self->draft_is_bindings &=
            line->is_bindings && self->is_commented == self->draft_is_commented;
    follow_table(self, line);
}
