#include "parse/text.h"

#include "parse/array.h"
#include "parse/lines.h"
#include "parse/text_words.h"

/* A record stops waiting for its answer after so many lines that add nothing to it. */
enum { PATIENCE = 64 };

/* One call of text_cut, and where it is in the current line. */
typedef struct reader {
    text_cutter *cutter;
    text_draft *draft;
    const parse_rules *rules;
    const window *view;
    record_list *out;

    bool is_commented;
    bool takes_numbers; /* no word has come between the record and here */
    bool has_named;
} reader;

void text_cutter_start(text_cutter *self)
{
    *self =
        (text_cutter){.awaited = TEXT_NO_FIELD, .assertion = TOKEN_WORD, .tokens = self->tokens};
}

static bool has_value(const text_draft *draft, text_field field)
{
    return draft->fields[field].end > draft->fields[field].start;
}

static span value_of(const reader *self, text_field field)
{
    return has_value(self->draft, field) ? window_span(self->view, self->draft->fields[field])
                                         : (span){0};
}

static bool is_too_long(const reader *self)
{
    return self->draft->status == TREECOLOR_STATUS_TOO_LARGE ||
           self->draft->whole.end - self->draft->whole.start > self->rules->max_record;
}

static void add_record(const reader *self)
{
    const text_draft *draft = self->draft;
    if (is_too_long(self)) {
        record_add_fault(self->out, draft->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        return;
    }
    record *made = record_start(self->out, draft->fault ? RECORD_FAULT : RECORD_ARRAY, draft->line);
    if (!made)
        return;
    made->status = draft->status;
    made->cause = draft->fault;
    made->body = value_of(self, TEXT_TREE);
    made->limit = self->view->end;
    made->n = value_of(self, TEXT_N);
    made->x = value_of(self, TEXT_X);
    if (!draft->fault && !draft->has_names)
        made->cause = "n or x is missing; both must follow the array, with no blank line between";
    if (draft->verdict == ANSWER_UNREADABLE)
        made->answer = window_span(self->view, draft->answer_text);
    else if (draft->verdict != ANSWER_NONE)
        made->answer = span_of(draft->verdict == ANSWER_TRUE ? "true" : "false");
}

static void flush(reader *self)
{
    text_draft *draft = self->draft;
    bool has_content = draft->fault || has_value(draft, TEXT_TREE) || has_value(draft, TEXT_N) ||
                       has_value(draft, TEXT_X);
    if (draft->exists && has_content)
        add_record(self);
    draft->exists = false;
    self->cutter->awaited = TEXT_NO_FIELD;
    self->cutter->awaited_answer = RANK_NONE;
}

static void begin(reader *self, span first)
{
    text_cutter *cutter = self->cutter;
    flush(self);
    uint64_t start = window_offset(self->view, first.at);
    *self->draft = (text_draft){.exists = true,
                                .is_commented = self->is_commented,
                                .whole = {start, start},
                                .line = cutter->line,
                                .last_line = cutter->line};
    if (cutter->assertion != TOKEN_WORD) {
        self->draft->is_negated = cutter->assertion == TOKEN_ASSERT_NOT;
        self->draft->verdict = answer_of(!self->draft->is_negated);
        self->draft->rank = RANK_ASSERTED;
    }
    cutter->assertion = TOKEN_WORD;
    self->has_named = false;
}

static bool takes_field(const text_draft *draft, text_field field)
{
    return draft->exists && !draft->fields_ended && !(draft->seen >> field & 1);
}

static void set_value(reader *self, text_field field, span text)
{
    text_draft *draft = self->draft;
    draft->seen |= 1U << field;
    draft->fields[field] = window_extent(self->view, text);
    draft->whole.end = draft->fields[field].end;
    draft->last_line = self->cutter->line;
    self->cutter->awaited = TEXT_NO_FIELD;
    self->takes_numbers = true;
}

static void set_fault(text_draft *draft, const char *cause)
{
    if (!draft->fault) {
        draft->status = TREECOLOR_STATUS_SYNTAX;
        draft->fault = cause;
    }
}

static void set_answer(reader *self, answer_rank rank, span text, bool is_negated)
{
    text_draft *draft = self->draft;
    answer verdict = answer_parse(text);
    self->cutter->awaited_answer = RANK_NONE;
    if (!draft->exists || rank <= draft->rank || verdict == ANSWER_NONE)
        return;
    draft->rank = rank;
    draft->verdict =
        is_verdict(verdict) ? answer_of((verdict == ANSWER_TRUE) != is_negated) : verdict;
    draft->answer_text = window_extent(self->view, text);
    draft->fields_ended = true;
    draft->last_line = self->cutter->line;
}

static void take_name(reader *self, const token *name, bool line_has_array)
{
    text_field field = (text_field)name->kind;
    /* A line with a tree of its own gives no field to the tree of an earlier line. */
    bool starts_afresh = line_has_array && self->draft->exists &&
                         has_value(self->draft, TEXT_TREE) &&
                         self->draft->last_line < self->cutter->line;
    if (starts_afresh || !takes_field(self->draft, field))
        begin(self, name->text);
    self->draft->seen |= 1U << field;
    self->draft->has_names = self->has_named = true;
    self->draft->last_line = self->cutter->line;
    self->cutter->awaited = field;
}

static void take_array(reader *self, token_kind kind, span text)
{
    text_field awaited = self->cutter->awaited;
    if ((awaited == TEXT_N || awaited == TEXT_X) && self->draft->last_line == self->cutter->line) {
        set_value(self, awaited, text);
        return;
    }
    if (awaited != TEXT_TREE && !(takes_field(self->draft, TEXT_TREE) && self->draft->has_names))
        begin(self, text);
    set_value(self, TEXT_TREE, text);
    if (kind == TOKEN_BROKEN_ARRAY)
        set_fault(self->draft, "the array has lost a bracket; it must stand between [ and ]");
    else if (kind == TOKEN_OPEN_ARRAY)
        self->cutter->array_closer = *text.at == '[' ? ']' : '}';
}

/* Whether the line before this one ended a whole record, so that an answer may stand here. */
static bool follows_record(const reader *self)
{
    const text_draft *draft = self->draft;
    return draft->exists && !draft->fields_ended && draft->last_line + 1 >= self->cutter->line;
}

static void take_number(reader *self, span text, bool is_alone)
{
    text_draft *draft = self->draft;
    text_field awaited = self->cutter->awaited;
    bool is_on_its_line = draft->exists && draft->last_line == self->cutter->line;
    if (awaited != TEXT_NO_FIELD) {
        set_value(self, awaited, text);
        if (awaited == TEXT_TREE)
            set_fault(draft, "the tree must be an array, between [ and ]");
    } else if (!self->takes_numbers) {
        return;
    } else if (takes_field(draft, TEXT_X) && !self->has_named) {
        set_value(self, takes_field(draft, TEXT_N) ? TEXT_N : TEXT_X, text);
    } else if (is_alone && follows_record(self) && is_verdict(answer_parse(text))) {
        set_answer(self, RANK_OUTPUT, text, false);
    } else if (is_on_its_line) {
        set_fault(draft, "there is a number that is neither n nor x; remove it, or name it");
    } else {
        begin(self, text);
        set_value(self, TEXT_N, text);
    }
}

/* Takes a label or a comparison, and returns how many of the tokens after it were its value. */
static size_t take_answer_sign(reader *self, const token *sign, const token *value)
{
    text_draft *draft = self->draft;
    if (sign->kind == TOKEN_EQUALS || sign->kind == TOKEN_DIFFERS) {
        if (draft->exists && draft->rank == RANK_ASSERTED) {
            draft->rank = RANK_NONE;
            draft->verdict = ANSWER_NONE;
        }
        if (!value || (value->kind != TOKEN_VERDICT && value->kind != TOKEN_NUMBER))
            return 0;
        set_answer(self, RANK_OUTPUT, value->text,
                   draft->is_negated != (sign->kind == TOKEN_DIFFERS));
        return 1;
    }
    answer_rank rank = sign->kind == TOKEN_EXPECTED ? RANK_EXPECTED : RANK_OUTPUT;
    draft->fields_ended = true;
    self->cutter->awaited = TEXT_NO_FIELD;
    self->cutter->awaited_answer = value ? RANK_NONE : rank;
    self->cutter->label_line = self->cutter->line;
    if (!value || !(value->kind == TOKEN_ARRAY || value->kind == TOKEN_WORD ||
                    (value->kind >= TOKEN_NUMBER && value->kind <= TOKEN_VERDICT)))
        return 0;
    set_answer(self, rank, value->text, false);
    return 1;
}

static void take_word(reader *self, const token *word)
{
    text_field awaited = self->cutter->awaited;
    if (word->kind != TOKEN_COMMENT && (awaited == TEXT_N || awaited == TEXT_X))
        set_value(self, awaited, word->text);
    else if (word->kind == TOKEN_VERDICT && self->takes_numbers && follows_record(self))
        set_answer(self, RANK_OUTPUT, word->text, self->draft->is_negated);
    else if (word->kind != TOKEN_COMMENT)
        self->takes_numbers = false;
}

static void take_tokens(reader *self, const text_line *line, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const token *each = token_at(line, i);
        if (each->kind <= TOKEN_NAME_X)
            take_name(self, each, line->arrays > 0);
        else if (is_array_token(each->kind))
            take_array(self, each->kind, each->text);
        else if (each->kind == TOKEN_NUMBER)
            take_number(self, each->text, count == 1);
        else if (each->kind == TOKEN_INPUT)
            flush(self);
        else if (each->kind >= TOKEN_OUTPUT && each->kind <= TOKEN_DIFFERS)
            i += take_answer_sign(self, each, i + 1 < token_count(line) ? each + 1 : NULL);
        else if (each->kind == TOKEN_ASSERT || each->kind == TOKEN_ASSERT_NOT)
            self->cutter->assertion = each->kind;
        else
            take_word(self, each);
    }
}

/* The line after "Output" is the answer. Past a blank line, only a real verdict is. */
static bool take_awaited_answer(reader *self, const text_line *line)
{
    const token *first = token_at(line, 0);
    answer_rank rank = self->cutter->awaited_answer;
    self->cutter->awaited_answer = RANK_NONE;
    bool is_next_line = self->cutter->label_line + 1 == self->cutter->line;
    bool is_alone = token_count(line) == 1 || first[1].kind == TOKEN_COMMENT;
    bool is_heading = self->is_commented ||
                      memchr(first->text.at, ':', (size_t)(line->end - first->text.at)) ||
                      is_filler(first->text);
    bool is_value = first->kind == TOKEN_NUMBER || (first->kind == TOKEN_WORD && !is_heading);
    if (line->arrays > 0 || !((is_alone && is_verdict(answer_parse(first->text))) ||
                              (is_next_line && is_alone && is_value)))
        return false;
    set_answer(self, rank, first->text, false);
    return true;
}

/* Three or more entries and nothing else are an array with both brackets lost. */
static bool is_bare_array(const text_line *line)
{
    for (size_t i = 0; i < token_count(line); i++)
        if (token_at(line, i)->kind != TOKEN_NUMBER && token_at(line, i)->kind != TOKEN_NULL)
            return false;
    return token_count(line) > 2;
}

static bool has_no_data(const reader *self, const text_line *line)
{
    token_kind first = token_at(line, 0)->kind;
    bool is_heading = self->is_commented && first == TOKEN_NUMBER &&
                      !(self->draft->exists && self->draft->is_commented);
    bool is_stray = token_count(line) == 1 &&
                    (first == TOKEN_NULL || (first == TOKEN_VERDICT && !follows_record(self)));
    return line->arrays == 0 && (line->words > 0 || is_heading || is_stray);
}

/* Prose gives nothing, but for a label at its start, or an assertion that goes on below. */
static void take_prose(reader *self, const text_line *line)
{
    const token *first = token_at(line, 0);
    span text = span_trim(span_between(first->text.at, line->end));
    bool is_assertion = first->kind == TOKEN_ASSERT || first->kind == TOKEN_ASSERT_NOT;
    self->cutter->assertion = TOKEN_WORD;
    if ((first->kind >= TOKEN_INPUT && first->kind <= TOKEN_EXPECTED) ||
        (is_assertion && text.length > 0 && span_end(text)[-1] == '('))
        take_tokens(self, line, 1);
    else
        self->out->prose_lines++;
}

static void take_line_tokens(reader *self, const text_line *line, span text)
{
    text_cutter *cutter = self->cutter;
    if (token_count(line) == 0 && span_trim(text).length == 0) {
        self->draft->fields_ended = true;
        cutter->awaited = TEXT_NO_FIELD;
    } else if (token_count(line) == 0) { /* a fence or a rule, which keeps nothing apart */
        self->draft->last_line += self->draft->last_line + 1 == cutter->line;
        cutter->label_line += cutter->label_line + 1 == cutter->line;
        self->out->prose_lines++;
    } else if (cutter->awaited_answer != RANK_NONE && take_awaited_answer(self, line)) {
        return;
    } else if (has_no_data(self, line)) {
        take_prose(self, line);
    } else if (is_bare_array(line)) {
        take_array(self, TOKEN_BROKEN_ARRAY, span_between(token_at(line, 0)->text.at, line->end));
    } else {
        self->takes_numbers = line->words == 0;
        take_tokens(self, line, token_count(line));
    }
}

/* Ends an array that never closed. A lone [ opened a list of records, and is nothing itself. */
static void abandon_array(reader *self)
{
    text_draft *draft = self->draft;
    self->cutter->array_closer = '\0';
    if (!is_too_long(self) && !draft->has_names && span_trim(value_of(self, TEXT_TREE)).length == 1)
        draft->exists = false;
    set_fault(draft, "the array has no closing bracket");
}

/* Takes as much of the line as belongs to an array from the lines before, and returns the rest. */
static const char *continue_array(reader *self, const char *at)
{
    const char *end = self->view->lines_end;
    char closer = self->cutter->array_closer;
    const char *stop = self->rules->kernel->find_on_line(at, end, closer, '[');
    span piece = span_trim(span_between(at, stop));
    bool is_closed = stop < end && *stop == closer;
    const null_spelling *null = &self->rules->null;
    bool has_entry = span_starts_with(piece, ",") || span_starts_with(piece, "\"") ||
                     span_starts_with(piece, "'") || starts_like_array(piece) ||
                     (null->is_given && span_starts_with(piece, null->text));
    bool is_plain =
        (is_closed || stop == end || is_line_end(*stop)) && !memchr(piece.at, '=', piece.length);
    bool goes_on = piece.length == 0 ? is_closed : has_entry && is_plain;
    if (!goes_on || self->draft->is_commented) { /* a # that starts a line is no missing child */
        abandon_array(self);
        return at;
    }
    stop += is_closed;
    self->draft->whole.end = self->draft->fields[TEXT_TREE].end = window_offset(self->view, stop);
    self->draft->last_line = self->cutter->line;
    self->cutter->array_closer = (char)(is_closed ? '\0' : closer);
    return stop;
}

static void read_line(reader *self)
{
    text_cutter *cutter = self->cutter;
    const char *start = window_at(self->view, cutter->offset);
    const char *end = self->view->lines_end;
    const char *first = is_digit(*start) || *start == '[' ? start : skip_markup(start, end);
    self->is_commented = first < end && (*first == '#' || *first == '/');
    self->has_named = false;

    const char *at = cutter->array_closer ? continue_array(self, start) : start;
    text_lex(self->rules->kernel, at, end, cutter->awaited == TEXT_TREE, &cutter->tokens);
    if (at == start || token_count(&cutter->tokens) > 0)
        take_line_tokens(self, &cutter->tokens, span_between(at, cutter->tokens.end));
    cutter->offset = window_offset(self->view, skip_line_end(cutter->tokens.end, end));
    if (++cutter->line - self->draft->last_line > PATIENCE)
        flush(self);
}

/* A line that is too long to hold stands for a tree, and takes the n and x after it. */
static void skip_endless_line(reader *self)
{
    text_cutter *cutter = self->cutter;
    const window *view = self->view;
    const char *at = window_at(view, cutter->offset);
    if (!cutter->is_skipping_line) {
        if (!cutter->array_closer)
            take_array(self, TOKEN_BROKEN_ARRAY, (span){at, 1});
        cutter->array_closer = '\0';
        self->draft->status = TREECOLOR_STATUS_TOO_LARGE;
        self->draft->fault = CAUSE_TOO_LONG;
    }
    at = find_line_end(self->rules->kernel, at, view->end);
    cutter->is_skipping_line = at == view->end;
    cutter->line += !cutter->is_skipping_line;
    cutter->offset = window_offset(view, skip_line_end(at, view->end));
}

uint64_t text_cut(text_cutter *self, const parse_rules *rules, const window *view, record_list *out)
{
    reader pass = {.cutter = self, .draft = &self->draft, .rules = rules, .view = view, .out = out};
    if (self->is_skipping_line)
        skip_endless_line(&pass);
    while (self->offset < window_offset(view, view->lines_end))
        read_line(&pass);
    if (!self->is_skipping_line && window_has_endless_line(view, rules->max_record))
        skip_endless_line(&pass);

    if (view->ending == WINDOW_ENDS && self->array_closer)
        abandon_array(&pass);
    if (view->ending == WINDOW_ENDS ||
        (view->ending == WINDOW_BREAKS_OFF && !self->array_closer &&
         has_value(&self->draft, TEXT_TREE) && has_value(&self->draft, TEXT_X)))
        flush(&pass);
    out->records.failed |= self->tokens.tokens.failed;
    return self->draft.exists && !is_too_long(&pass) ? self->draft.whole.start : self->offset;
}

void text_cutter_free(text_cutter *self)
{
    buffer_free(&self->tokens.tokens);
}
