#include "parse/text/cutter.h"

#include "parse/array.h"
#include "parse/code/syntax.h"
#include "parse/format.h"
#include "parse/lines.h"

/* A record stops waiting for its answer after so many lines that add nothing to it. */
enum { PATIENCE = 64 };

void text_cutter_start(text_cutter *self, const parse_rules *rules)
{
    memset(self, 0, offsetof(text_cutter, line));
    self->gatherer.rules = rules;
    code_start(&self->code);
}

/* Ends a list that never closed. A lone [ opened a list of records, and is nothing itself. */
static void abandon_list(gatherer *self)
{
    text_draft *draft = &self->draft;
    self->list_closer = '\0';
    if (!draft_is_too_long(draft, self->rules->max_record) && !draft->has_names &&
        span_trim(window_span(self->view, draft->fields[KEY_TREE])).length == 1)
        self->state = NO_RECORD;
    draft_spoil(draft, "the array has no closing bracket");
}

static bool goes_on_list(span piece, const null_spelling *null)
{
    bool has_entry = *piece.at == ',' || is_quote(*piece.at) || starts_like_array(piece) ||
                     (null->is_given && span_starts_with(piece, null->text));
    return has_entry && !memchr(piece.at, '=', piece.length);
}

/* Takes as much of the line as belongs to a list from the lines before, and returns the rest. */
static const char *continue_list(gatherer *self, const char *at)
{
    const char *end = self->view->lines_end;
    const char *stop = self->rules->kernel->find_on_line(at, end, self->list_closer, '[');
    span piece = span_trim(span_between(at, stop));
    bool is_closed = stop < end && *stop == self->list_closer;
    bool meets_opener = stop < end && *stop == '[';
    bool goes_on =
        piece.length == 0 ? is_closed : !meets_opener && goes_on_list(piece, &self->rules->null);
    if (!goes_on || self->draft_has_mark) { /* a # that starts a line is no missing child */
        abandon_list(self);
        return at;
    }
    stop += is_closed;
    self->draft.whole.end = self->draft.fields[KEY_TREE].end = window_offset(self->view, stop);
    self->draft.last_line = self->line;
    if (is_closed)
        self->list_closer = '\0';
    return stop;
}

static code_line look_at_line(text_cutter *self, span text)
{
    marked_line marked = {text, self->comments.is_in_long_string, false};
    if (!self->line.is_usual || self->comments.is_in_block || self->code.is_used)
        marked = comments_take_line(&self->comments, text);
    self->gatherer.has_mark = marked.has_mark;
    return (code_line){marked.text, self->gatherer.line, (size_t)(marked.text.at - text.at),
                       marked.is_commented};
}

static bool is_code(const text_cutter *self, const code_line *line)
{
    const text_line *facts = &self->line;
    bool is_in_code = self->is_in_code[line->is_commented];
    bool is_open = is_in_code && code_is_open(&self->code, line->is_commented);
    bool has_record = self->gatherer.state != NO_RECORD;
    if (line->text.length == 0 || (facts->is_usual && !is_in_code) || is_fence(line->text) ||
        (!is_open &&
         (facts->is_surely_data || (facts->starts_with_fields && (!is_in_code || has_record)))))
        return false;
    if (is_in_code && *line->text.at >= 'a' && *line->text.at <= 'z') /* so it is no sentence */
        return true;
    line_syntax syntax = syntax_of(self->gatherer.rules, line->text);
    return syntax == SYNTAX_CODE || (syntax == SYNTAX_EITHER && is_in_code);
}

static bool has_fact(const text_line *line, fact_kind least, fact_kind most)
{
    for (size_t i = 0; i < fact_count(line); i++)
        if (fact_at(line, i)->kind >= least && fact_at(line, i)->kind <= most)
            return true;
    return false;
}

static void pass_stray_to_code(text_cutter *self)
{
    stray *loose = &self->gatherer.stray;
    if (loose->line > 0)
        code_take_verdict(&self->code, loose->verdict, loose->has_lead_in, loose->line - 1);
    loose->line = 0;
}

static void take_data(text_cutter *self, const code_line *line)
{
    gatherer *to = &self->gatherer;
    const text_line *facts = &self->line;
    if (self->code.is_used && (has_fact(facts, FACT_INPUT, FACT_TREE) || is_fence(line->text))) {
        code_write_cases(&self->code, line->is_commented, to->out);
        self->is_in_code[true] = false;
        self->is_in_code[false] &= line->is_commented;
    }
    /* A number after a comment's mark is a heading, unless it goes on with a record there. */
    bool is_heading = line->is_commented && fact_count(facts) > 0 &&
                      fact_at(facts, 0)->kind == FACT_NUMBER && !to->is_awaiting &&
                      !(to->state != NO_RECORD && to->draft_is_commented);
    to->is_among_code = self->is_in_code[false] || self->is_in_code[true];
    if (!is_heading)
        gather_line(to, facts);
    to->out->prose_lines += (facts->is_prose || is_heading) && self->offset >= self->read_to;
    if (to->is_among_code)
        pass_stray_to_code(self);
}

/* The comment that ends a line of code may hold a verdict, or a list of its own. */
static void take_comment(text_cutter *self, span comment)
{
    text_line *facts = &self->line;
    comments_follow(&self->comments, comment);
    text_line_read(facts, self->gatherer.rules->kernel, comment.at + 1, span_end(comment));
    const fact *first = fact_count(facts) > 0 ? fact_at(facts, 0) : NULL;
    if (has_fact(facts, FACT_LIST, FACT_TREE)) {
        self->gatherer.is_commented = true;
        code_write_cases(&self->code, true, self->gatherer.out);
        gather_line(&self->gatherer, facts);
        self->gatherer.draft_is_bindings = false;
    } else if (first && first->value.at && is_verdict(answer_parse(first->value)) &&
               (first->kind >= FACT_VERDICT ||
                (first->kind == FACT_NUMBER && fact_count(facts) == 1))) {
        bool is_lone = fact_count(facts) == 1 && !facts->has_rest &&
                       (first->kind == FACT_VERDICT || first->kind == FACT_ANSWER);
        code_take_comment(&self->code, is_lone ? answer_parse(first->value) : ANSWER_NONE);
    } else if (has_fact(facts, FACT_DOUBT, FACT_DOUBT)) {
        code_take_comment(&self->code, ANSWER_NONE);
    }
}

/* Fields such as "n = 3" may turn out to be the first lines of some code. Returns whether the
 * reading has gone back to them. */
static bool reread_as_code(text_cutter *self, const code_line *line)
{
    gatherer *to = &self->gatherer;
    if (to->state == NO_RECORD || !to->draft_is_bindings ||
        to->draft_is_commented != line->is_commented || to->draft_start < self->read_to ||
        draft_is_too_long(&to->draft, to->rules->max_record))
        return false;
    self->comments = self->comments_at_draft;
    self->read_to = self->offset;
    self->offset = to->draft_start;
    to->line = to->draft.line;
    to->state = NO_RECORD;
    to->is_awaiting = false;
    if (to->stray.line > to->line)
        to->stray.line = 0;
    return true;
}

static void take_code(text_cutter *self, const code_line *line)
{
    gatherer *to = &self->gatherer;
    to->is_among_code = true;
    gather_finish(to);
    pass_stray_to_code(self);
    entry_id entries = ledger_end(&self->code.context.ledger);
    span comment = code_read_line(&self->code, to->rules, line, to->out);
    to->out->prose_lines +=
        entries == ledger_end(&self->code.context.ledger) && self->offset >= self->read_to;
    if (comment.length > 1)
        take_comment(self, comment);
}

static void read_line(text_cutter *self)
{
    gatherer *to = &self->gatherer;
    const char *start = window_at(to->view, self->offset);
    const char *end = to->view->lines_end;
    const char *at = to->list_closer ? continue_list(to, start) : start;
    text_line_read(&self->line, to->rules->kernel, at, end);
    const char *line_end = self->line.end;
    comment_state before = self->comments;
    code_line line = look_at_line(self, span_between(at, line_end));
    to->line_start = self->offset;
    to->is_commented = line.is_commented;

    if (at == start && is_code(self, &line)) {
        self->is_in_code[true] = line.is_commented;
        self->is_in_code[false] |= !line.is_commented;
        if (reread_as_code(self, &line))
            return;
        take_code(self, &line);
    } else if (at == start || line.text.length > 0) {
        take_data(self, &line);
        to->draft_is_bindings &= at == start || self->line.is_markup || self->line.is_bindings;
    }
    if (to->draft_start == self->offset)
        self->comments_at_draft = before;
    self->offset = window_offset(to->view, skip_line_end(line_end, end));
    if (++to->line - to->draft.last_line > PATIENCE && to->state != NO_RECORD)
        gather_finish(to);
}

/* A line that is too long to hold is taken for a tree, so that the n and x after it share its
 * `too-large` row. */
static void skip_endless_line(text_cutter *self)
{
    gatherer *to = &self->gatherer;
    const char *at = window_at(to->view, self->offset);
    const char *end = to->view->end;
    if (!self->is_skipping_line) {
        code_write_cases(&self->code, false, to->out);
        if (!to->list_closer)
            gather_broken_list(to, (span){at, 1});
        to->list_closer = '\0';
        to->draft.status = TREECOLOR_STATUS_TOO_LARGE;
        to->draft.cause = CAUSE_TOO_LONG;
    }
    at = find_line_end(to->rules->kernel, at, end);
    self->is_skipping_line = at == end;
    to->line += !self->is_skipping_line;
    self->offset = window_offset(to->view, skip_line_end(at, end));
}

static void finish(text_cutter *self, window_ending ending)
{
    gatherer *to = &self->gatherer;
    if (ending == WINDOW_ENDS && to->list_closer)
        abandon_list(to);
    if (ending == WINDOW_ENDS || (!to->list_closer && is_filled(to->draft.fields[KEY_TREE]) &&
                                  is_filled(to->draft.fields[KEY_X])))
        gather_finish(to);
    if (to->has_had_record)
        gather_report_stray(to);
    if (self->code.is_used && ending == WINDOW_ENDS)
        code_finish(&self->code, to->out);
    else if (self->code.is_used)
        code_write_cases(&self->code, true, to->out);
}

uint64_t text_cut(void *state, const window *view, record_list *out)
{
    text_cutter *self = state;
    gatherer *to = &self->gatherer;
    to->view = view;
    to->out = out;

    if (self->is_skipping_line)
        skip_endless_line(self);
    while (self->offset < window_offset(view, view->lines_end))
        read_line(self);
    if (!self->is_skipping_line && window_has_endless_line(view, to->rules->max_record))
        skip_endless_line(self);
    if (view->ending != WINDOW_GOES_ON)
        finish(self, view->ending);

    out->records.failed |= text_line_failed(&self->line) || code_failed(&self->code);
    bool needs_draft =
        to->state != NO_RECORD && !draft_is_too_long(&to->draft, to->rules->max_record);
    return needs_draft ? draft_first_needed(&to->draft, to->draft_start) : self->offset;
}

void text_cutter_free(void *state)
{
    text_cutter *self = state;
    text_line_free(&self->line);
    code_free(&self->code);
}

/* It takes whatever no other format has, and reads titles for itself. */
static bool open_text(void *state, opening *file)
{
    text_cutter_start(state, file->rules);
    file->data.titles = 0;
    return true;
}

const format text_format = {.kind = FORMAT_TEXT,
                            .state_size = sizeof(text_cutter),
                            .open = open_text,
                            .cut = text_cut,
                            .scouting = &text_scouting,
                            .free = text_cutter_free};
