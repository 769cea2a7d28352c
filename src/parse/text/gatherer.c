#include "parse/text/gatherer.h"

#include "parse/text/assertion.h"

void gather_finish(gatherer *self)
{
    draft_finish(&self->draft, self->view, self->max_record, self->out);
    self->awaited = TEXT_NO_FIELD;
    self->awaited_answer = RANK_NONE;
}

static void begin(gatherer *self, span first)
{
    gather_finish(self);
    if (self->stray_line > 0)
        record_add_problem(
            self->out, self->stray_line - 1, TREECOLOR_STATUS_MISSING_FIELD,
            "this answer has no record before it; each answer must follow its record, "
            "or all of them are shifted");
    uint64_t start = window_offset(self->view, first.at);
    self->draft = (text_draft){.exists = true,
                               .is_commented = self->is_commented,
                               .whole = {start, start},
                               .answer = self->early,
                               .line = self->line,
                               .last_line = self->line};
    if (self->early.verdict == ANSWER_UNREADABLE) /* its text must be kept too */
        self->draft.whole.start = self->early.text.start;
    self->early = (text_answer){0};
    self->stray_line = 0;
    self->has_named = false;
}

static bool is_on_this_line(const gatherer *self)
{
    return self->draft.exists && self->draft.last_line == self->line;
}

static void set_value(gatherer *self, text_field field, span text)
{
    text_draft *draft = &self->draft;
    draft->seen |= 1U << field;
    draft->fields[field] = window_extent(self->view, text);
    draft->whole.end = draft->fields[field].end;
    draft->last_line = self->line;
    self->awaited = TEXT_NO_FIELD;
    self->takes_numbers = true;
}

static text_answer answer_in(const gatherer *self, answer_rank rank, span text, bool is_negated)
{
    answer given = answer_parse(text);
    return (text_answer){
        .rank = given == ANSWER_NONE ? RANK_NONE : rank,
        .verdict = is_verdict(given) ? answer_of((given == ANSWER_TRUE) != is_negated) : given,
        .text = window_extent(self->view, text)};
}

void gather_answer(gatherer *self, answer_rank rank, span text, bool is_negated)
{
    text_answer given = answer_in(self, rank, text, is_negated);
    self->awaited_answer = RANK_NONE;
    if (!self->draft.exists) {
        if (is_verdict(given.verdict) && self->stray_line == 0)
            self->stray_line = self->line + 1;
    } else if (given.rank > self->draft.answer.rank) {
        self->draft.answer = given;
        self->draft.last_line = self->line;
    }
}

static void take_name(gatherer *self, const token *name, bool line_has_array)
{
    text_field field = (text_field)name->kind;
    /* A line with a tree of its own gives no field to the tree of an earlier line. */
    bool starts_afresh =
        line_has_array && draft_has(&self->draft, TEXT_TREE) && !is_on_this_line(self);
    if (starts_afresh || !draft_takes(&self->draft, field))
        begin(self, name->text);
    self->draft.seen |= 1U << field;
    self->draft.has_names = self->has_named = true;
    self->draft.last_line = self->line;
    self->awaited = field;
}

void gather_array(gatherer *self, token_kind kind, span text)
{
    if ((self->awaited == TEXT_N || self->awaited == TEXT_X) && is_on_this_line(self)) {
        set_value(self, self->awaited, text);
        return;
    }
    if (self->awaited != TEXT_TREE &&
        !(draft_takes(&self->draft, TEXT_TREE) && self->draft.has_names))
        begin(self, text);
    set_value(self, TEXT_TREE, text);
    if (kind == TOKEN_BROKEN_ARRAY)
        draft_spoil(&self->draft, "the array lacks a bracket; it must stand between [ and ]");
    else if (kind == TOKEN_OPEN_ARRAY)
        self->array_closer = *text.at == '[' ? ']' : '}';
}

static void take_bare_answer(gatherer *self, span text)
{
    gather_answer(self, RANK_OUTPUT, text, self->draft.answer.is_negated);
    self->draft.fields_ended = true;
}

static void take_number(gatherer *self, span text, bool is_alone)
{
    text_draft *draft = &self->draft;
    if (self->awaited != TEXT_NO_FIELD) {
        if (self->awaited == TEXT_TREE)
            draft_spoil(draft, "the tree must be an array, between [ and ]");
        set_value(self, self->awaited, text);
    } else if (!self->takes_numbers) {
        return;
    } else if (draft_takes(draft, TEXT_X) && !self->has_named) {
        set_value(self, draft_takes(draft, TEXT_N) ? TEXT_N : TEXT_X, text);
    } else if (is_alone && follows_record(self) && is_verdict(answer_parse(text))) {
        take_bare_answer(self, text);
    } else if (is_on_this_line(self)) {
        draft_spoil(draft, "there is a number that is neither n nor x; remove it, or name it");
    } else {
        begin(self, text);
        set_value(self, TEXT_N, text);
    }
}

static bool is_value(const token *each)
{
    return each && (each->kind == TOKEN_ARRAY || each->kind == TOKEN_WORD ||
                    (each->kind >= TOKEN_NUMBER && each->kind <= TOKEN_VERDICT));
}

/* Whether an answer at `index` stands before its record, as in "expected: true, root = [...]". */
static bool leads_its_record(const gatherer *self, const text_line *line, size_t index)
{
    if (is_on_this_line(self))
        return false;
    for (size_t i = index; i < token_count(line) && token_at(line, i)->kind != TOKEN_INPUT; i++)
        if (is_array_token(token_at(line, i)->kind))
            return true;
    return false;
}

/* These two return whether they took the next token as well. */

static bool take_label(gatherer *self, const text_line *line, size_t index)
{
    const token *label = token_at(line, index);
    const token *value = index + 1 < token_count(line) ? label + 1 : NULL;
    answer_rank rank = label->kind == TOKEN_EXPECTED ? RANK_EXPECTED : RANK_OUTPUT;
    if (is_value(value) && leads_its_record(self, line, index + 2)) {
        gather_finish(self);
        self->early = answer_in(self, rank, value->text, false);
        return true;
    }
    /* Among the named fields of one line, the answer may stand anywhere. */
    self->draft.fields_ended |= !(is_on_this_line(self) && draft_takes(&self->draft, TEXT_X));
    self->awaited = TEXT_NO_FIELD;
    self->awaited_answer = value ? RANK_NONE : rank;
    self->label_line = self->line;
    if (is_value(value))
        gather_answer(self, rank, value->text, false);
    return is_value(value);
}

static bool take_comparison(gatherer *self, const token *sign, const token *value, bool is_claimed)
{
    bool has_literal = value && (value->kind == TOKEN_VERDICT || value->kind == TOKEN_NUMBER);
    if (is_claimed || !self->draft.exists)
        return has_literal;
    bool is_negated = self->draft.answer.is_negated != (sign->kind == TOKEN_DIFFERS);
    if (self->draft.answer.rank == RANK_ASSERTED)
        self->draft.answer = (text_answer){0};
    if (has_literal)
        gather_answer(self, RANK_OUTPUT, value->text, is_negated);
    self->draft.fields_ended = true;
    return has_literal;
}

static void take_assertion(gatherer *self, const text_line *line, size_t index)
{
    claim made = read_claim(line, index);
    self->early = (text_answer){.rank = made.verdict == ANSWER_NONE ? RANK_NONE : RANK_ASSERTED,
                                .verdict = made.verdict,
                                .is_negated = made.is_negated};
    self->takes_numbers = false;
}

/* In "assert f(root, 3, 1)", the tree of an earlier line stands where its name does. */
static void take_tree_by_name(gatherer *self)
{
    if (self->draft.answer.rank == RANK_NONE)
        self->draft.answer = self->early;
    self->early = (text_answer){0};
    self->draft.fields_ended = false;
    self->draft.last_line = self->line;
    self->takes_numbers = true;
}

static void take_word(gatherer *self, const token *word, const token *next, bool is_claimed)
{
    if (word->kind == TOKEN_COMMENT)
        return;
    bool is_answer = word->kind == TOKEN_VERDICT && !is_claimed && self->takes_numbers &&
                     follows_record(self) && !(next && next->kind == TOKEN_WORD);
    if (self->awaited == TEXT_N || self->awaited == TEXT_X)
        set_value(self, self->awaited, word->text);
    else if (is_answer)
        take_bare_answer(self, word->text);
    else
        self->takes_numbers = false;
}

void gather_tokens(gatherer *self, const text_line *line, size_t count)
{
    bool is_claimed = false; /* an assertion has read the rest of the line for its answer */
    for (size_t i = 0; i < count; i++) {
        const token *each = token_at(line, i);
        const token *next = i + 1 < token_count(line) ? each + 1 : NULL;
        if (each->kind <= TOKEN_NAME_X) {
            take_name(self, each, line->arrays > 0);
        } else if (is_array_token(each->kind)) {
            gather_array(self, each->kind, each->text);
        } else if (each->kind == TOKEN_NUMBER) {
            take_number(self, each->text, count == 1);
        } else if (each->kind == TOKEN_INPUT) {
            gather_finish(self);
        } else if (each->kind == TOKEN_OUTPUT || each->kind == TOKEN_EXPECTED) {
            i += take_label(self, line, i);
        } else if (each->kind == TOKEN_EQUALS || each->kind == TOKEN_DIFFERS) {
            i += take_comparison(self, each, next, is_claimed);
        } else if (each->kind == TOKEN_ASSERT) {
            take_assertion(self, line, i);
            is_claimed = true;
        } else if (is_claimed && line->arrays == 0 && is_tree_word(each) &&
                   draft_has(&self->draft, TEXT_TREE)) {
            take_tree_by_name(self);
        } else {
            take_word(self, each, next, is_claimed);
        }
    }
}
