#include "parse/text/cutter.h"

#include "parse/array.h"
#include "parse/format.h"
#include "parse/lines.h"
#include "parse/text/lexer.h"
#include "parse/text/words.h"

/* A record stops waiting for its answer after so many lines that add nothing to it. */
enum { PATIENCE = 64 };

void text_cutter_start(text_cutter *self)
{
    *self = (text_cutter){.tokens = self->tokens, .gatherer.awaited = TEXT_NO_FIELD};
}

/* The line after "Output" is the answer. Past a blank line, only a real verdict is. */
static bool take_awaited_answer(gatherer *self, const text_line *line)
{
    const token *first = token_at(line, 0);
    answer_rank rank = self->awaited_answer;
    self->awaited_answer = RANK_NONE;
    if (line->arrays > 0 || (token_count(line) > 1 && first[1].kind != TOKEN_COMMENT))
        return false;
    bool is_heading = self->is_commented || is_filler(first->text) ||
                      memchr(first->text.at, ':', (size_t)(line->end - first->text.at));
    bool is_value = first->kind == TOKEN_NUMBER || (first->kind == TOKEN_WORD && !is_heading);
    if (!is_verdict(answer_parse(first->text)) && !(is_value && self->label_line + 1 == self->line))
        return false;
    gather_answer(self, rank, first->text, false);
    return true;
}

/* What a line with no array has that bears on whether it is data. */
typedef struct line_traits {
    bool has_assertion;
    bool mentions_tree;
    bool names_tree;
    bool gives_x;
    size_t entries;
    size_t longest_run; /* of entries with commas between */
} line_traits;

static line_traits traits_of(const text_line *line)
{
    line_traits traits = {0};
    size_t run = 0;
    for (size_t i = 0; i < token_count(line); i++) {
        const token *each = token_at(line, i);
        bool is_an_entry = each->kind == TOKEN_NUMBER || each->kind == TOKEN_NULL;
        run = !is_an_entry ? 0 : each->follows_comma ? run + 1 : 1;
        traits.longest_run = run > traits.longest_run ? run : traits.longest_run;
        traits.entries += is_an_entry;
        traits.has_assertion |= each->kind == TOKEN_ASSERT;
        traits.mentions_tree |= is_tree_word(each);
        traits.names_tree |= each->kind == TOKEN_NAME_TREE || each->kind == TOKEN_INPUT;
        traits.gives_x |= each->kind == TOKEN_NUMBER && i > 0 && each[-1].kind == TOKEN_NAME_X;
    }
    return traits;
}

static bool is_prose(const gatherer *self, const text_line *line, const line_traits *traits)
{
    if ((traits->names_tree && traits->gives_x) ||
        (traits->has_assertion && traits->mentions_tree && draft_has(&self->draft, TEXT_TREE)))
        return false;
    token_kind first = token_at(line, 0)->kind;
    bool is_heading = self->is_commented && first == TOKEN_NUMBER &&
                      !(self->draft.exists && self->draft.is_commented);
    bool is_stray = token_count(line) == 1 &&
                    (first == TOKEN_NULL || (first == TOKEN_VERDICT && !follows_record(self)));
    return line->words > 0 || is_heading || is_stray;
}

/* Of a line of prose, only two things count: a label at its start, such as "Output:", and an
 * assertion that is left open for the next line. */
static void take_prose(gatherer *self, const text_line *line)
{
    const token *first = token_at(line, 0);
    span text = span_trim(span_between(first->text.at, line->end));
    bool goes_on = text.length > 0 && span_end(text)[-1] == '(';
    if (!goes_on)
        self->early = (text_answer){0};
    if ((first->kind >= TOKEN_INPUT && first->kind <= TOKEN_EXPECTED) ||
        (first->kind == TOKEN_ASSERT && goes_on))
        gather_tokens(self, line, 1);
    self->out->prose_lines += first->kind != TOKEN_OUTPUT && first->kind != TOKEN_EXPECTED;
}

static void take_data(gatherer *self, const text_line *line)
{
    self->takes_numbers = line->words == 0;
    gather_tokens(self, line, token_count(line));
}

static void take_line_without_array(gatherer *self, const text_line *line)
{
    line_traits traits = traits_of(line);
    /* Three entries, alone or in an assertion, are an array that has no brackets. */
    if ((traits.entries > 2 && traits.entries == token_count(line)) ||
        (traits.has_assertion && traits.longest_run > 2 && !traits.mentions_tree))
        gather_array(self, TOKEN_BROKEN_ARRAY, span_between(token_at(line, 0)->text.at, line->end));
    else if (is_prose(self, line, &traits))
        take_prose(self, line);
    else
        take_data(self, line);
}

static void take_line_tokens(gatherer *self, const text_line *line, span text)
{
    if (token_count(line) == 0 && span_trim(text).length == 0) {
        self->draft.fields_ended = true;
        self->awaited = TEXT_NO_FIELD;
    } else if (token_count(line) == 0) { /* a fence or a rule: its neighbours count as adjacent */
        self->draft.last_line += self->draft.last_line + 1 == self->line;
        self->label_line += self->label_line + 1 == self->line;
        self->out->prose_lines++;
    } else if (self->awaited_answer != RANK_NONE && take_awaited_answer(self, line)) {
        return;
    } else if (line->arrays == 0) {
        take_line_without_array(self, line);
    } else {
        take_data(self, line);
    }
    if (self->early.verdict == ANSWER_UNREADABLE) /* its text does not outlast the line */
        self->early = (text_answer){0};
}

/* Ends an array that never closed. A lone [ opened a list of records, and is nothing itself. */
static void abandon_array(gatherer *self)
{
    text_draft *draft = &self->draft;
    self->array_closer = '\0';
    if (!draft_is_too_long(draft, self->max_record) && !draft->has_names &&
        span_trim(window_span(self->view, draft->fields[TEXT_TREE])).length == 1)
        draft->exists = false;
    draft_spoil(draft, "the array has no closing bracket");
}

static bool goes_on_array(span piece, const null_spelling *null)
{
    bool has_entry = *piece.at == ',' || *piece.at == '"' || *piece.at == '\'' ||
                     starts_like_array(piece) ||
                     (null->is_given && span_starts_with(piece, null->text));
    return has_entry && !memchr(piece.at, '=', piece.length);
}

/* Takes as much of the line as belongs to an array from the lines before, and returns the rest. */
static const char *continue_array(gatherer *self, const parse_rules *rules, const char *at)
{
    const char *end = self->view->lines_end;
    const char *stop = rules->kernel->find_on_line(at, end, self->array_closer, '[');
    span piece = span_trim(span_between(at, stop));
    bool is_closed = stop < end && *stop == self->array_closer;
    bool meets_opener = stop < end && *stop == '[';
    bool goes_on =
        piece.length == 0 ? is_closed : !meets_opener && goes_on_array(piece, &rules->null);
    if (!goes_on || self->draft.is_commented) { /* a # that starts a line is no missing child */
        abandon_array(self);
        return at;
    }
    stop += is_closed;
    self->draft.whole.end = self->draft.fields[TEXT_TREE].end = window_offset(self->view, stop);
    self->draft.last_line = self->line;
    if (is_closed)
        self->array_closer = '\0';
    return stop;
}

static void read_line(text_cutter *self, const parse_rules *rules)
{
    gatherer *to = &self->gatherer;
    const char *start = window_at(to->view, self->offset);
    const char *end = to->view->lines_end;
    const char *first = is_digit(*start) || *start == '[' ? start : skip_markup(start, end);
    to->is_commented = first < end && (*first == '#' || *first == '/');
    to->has_named = false;

    const char *at = to->array_closer ? continue_array(to, rules, start) : start;
    text_lex(rules->kernel, at, end, to->awaited == TEXT_TREE, &self->tokens);
    if (at == start || token_count(&self->tokens) > 0)
        take_line_tokens(to, &self->tokens, span_between(at, self->tokens.end));
    self->offset = window_offset(to->view, skip_line_end(self->tokens.end, end));
    if (++to->line - to->draft.last_line > PATIENCE && to->draft.exists)
        gather_finish(to);
}

/* A line that is too long to hold is taken for a tree, so that the n and x after it share its
 * `too-large` row. */
static void skip_endless_line(text_cutter *self, const kernel *with)
{
    gatherer *to = &self->gatherer;
    const char *at = window_at(to->view, self->offset);
    const char *end = to->view->end;
    if (!self->is_skipping_line) {
        if (!to->array_closer)
            gather_array(to, TOKEN_BROKEN_ARRAY, (span){at, 1});
        to->array_closer = '\0';
        to->draft.status = TREECOLOR_STATUS_TOO_LARGE;
        to->draft.cause = CAUSE_TOO_LONG;
    }
    at = find_line_end(with, at, end);
    self->is_skipping_line = at == end;
    to->line += !self->is_skipping_line;
    self->offset = window_offset(to->view, skip_line_end(at, end));
}

uint64_t text_cut(void *state, const parse_rules *rules, const window *view, record_list *out)
{
    text_cutter *self = state;
    gatherer *to = &self->gatherer;
    const text_draft *draft = &to->draft;
    to->view = view;
    to->out = out;
    to->max_record = rules->max_record;

    if (self->is_skipping_line)
        skip_endless_line(self, rules->kernel);
    while (self->offset < window_offset(view, view->lines_end))
        read_line(self, rules);
    if (!self->is_skipping_line && window_has_endless_line(view, rules->max_record))
        skip_endless_line(self, rules->kernel);

    if (view->ending == WINDOW_ENDS && to->array_closer)
        abandon_array(to);
    bool is_whole = !to->array_closer && draft_has(draft, TEXT_TREE) && draft_has(draft, TEXT_X);
    if (view->ending == WINDOW_ENDS || (view->ending == WINDOW_BREAKS_OFF && is_whole))
        gather_finish(to);
    out->records.failed |= self->tokens.tokens.failed;
    bool needs_draft = draft->exists && !draft_is_too_long(draft, rules->max_record);
    return needs_draft ? draft->whole.start : self->offset;
}

void text_cutter_free(void *state)
{
    buffer_free(&((text_cutter *)state)->tokens.tokens);
}

/* It takes whatever no other format has, and reads titles for itself. */
static bool detect(opening *file)
{
    file->data = (data_start){.rest = span_between(file->origin, span_end(file->text))};
    return true;
}

static void start_text(void *state, const opening *file)
{
    (void)file;
    text_cutter_start(state);
}

static bool is_between_records(const void *state, uint64_t lines_end)
{
    (void)lines_end;
    return !((const text_cutter *)state)->gatherer.draft.exists;
}

const format text_format = {.kind = FORMAT_TEXT,
                            .state_size = sizeof(text_cutter),
                            .detect = detect,
                            .start = start_text,
                            .cut = text_cut,
                            .is_between_records = is_between_records,
                            .free = text_cutter_free};
