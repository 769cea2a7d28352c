#include "parse/text/reader.h"

#include "base/number.h"
#include "parse/lines.h"
#include "parse/scanner.h"
#include "parse/text/calls.h"
#include "parse/text/grammar.h"
#include "parse/text/list.h"

/* A record's text is held until the next record starts, or until this much prose has gone by. */
enum { LONGEST_WAIT = 4 << 20 };

void text_reader_start(text_reader *self, const parse_rules *rules)
{
    *self = (text_reader){
        .records = self->records, .tokens = self->tokens, .code_tokens = self->code_tokens};
    text_records_start(&self->records, rules);
}

void text_reader_free(void *state)
{
    text_reader *self = state;
    text_records_free(&self->records);
    buffer_free(&self->tokens);
    buffer_free(&self->code_tokens);
}

/* The fast path. Nearly every line of a large file is one value or one record, spelled the usual
 * way, and these say of it what the grammar would. Each returns where it stopped, or NULL. */

static inline const char *take_text(const char *at, const char *end, const char *wanted)
{
    return at && span_starts_with(span_between(at, end), wanted) ? at + strlen(wanted) : NULL;
}

static inline const char *take_list(const kernel *with, const char *at, const char *end, span *list)
{
    if (!at || end - at < 2 || *at != '[' || !is_digit(at[1]))
        return NULL;
    const char *closer = with->find_on_line(at + 1, end, ']', '[');
    if (closer == end || *closer != ']')
        return NULL;
    *list = span_between(at, closer + 1);
    return closer + 1;
}

static inline const char *take_integer(const char *at, const char *end, span *integer)
{
    uint64_t value;
    const char *next = at ? read_digits(at, end, &value) : NULL;
    *integer = span_between(at, next);
    return next != at ? next : NULL;
}

static inline bool ends_line(const char *at, const char *end)
{
    return at && (at == end || is_line_end(*at));
}

static const char *take_usual_record(text_records *to, const char *at, const char *end)
{
    const char *input = take_text(at, end, "Input: ");
    span values[KEY_ID];
    at = take_list(to->rules->kernel, take_text(input ? input : at, end, "root = "), end, values);
    at = take_integer(take_text(at, end, ", n = "), end, &values[KEY_N]);
    at = take_integer(take_text(at, end, ", x = "), end, &values[KEY_X]);
    if (!ends_line(at, end) || (input && binding_count(to) > 0))
        return NULL;
    text_take_record(to, values, !input);
    return at;
}

static const char *take_usual_line(text_records *to, const char *at, const char *end)
{
    span value;
    const char *next;
    if (is_digit(*at)) {
        if (!ends_line(next = take_integer(at, end, &value), end))
            return NULL;
        text_take_number(to, value, true);
    } else if (*at == '[') {
        if (!ends_line(next = take_list(to->rules->kernel, at, end, &value), end))
            return NULL;
        to->resume.header_delimiter = '\0';
        text_take_own_tree(to, true);
        text_take_list(to, value);
    } else if (*at == 'r' || *at == 'I') {
        next = take_usual_record(to, at, end);
    } else {
        const char *output = take_text(at, end, "Output: ");
        at = output ? output : at;
        next = take_text(at, end, at < end && *at == 't' ? "true" : "false");
        if (!ends_line(next, end))
            return NULL;
        if (output)
            text_take_answer(to, KEY_OUTPUT, span_between(at, next), false);
        else
            text_take_verdict(to, span_between(at, next));
    }
    return next;
}

/* Templates of calls. They serve only where nothing before the line can bear on it, and only for
 * lists that are trees, since the grammar tells all those from other things alike. */

static bool is_at_rest(const text_records *to)
{
    return !to->resume.draft.exists && text_is_between_cases(to, false);
}

static bool is_plain_tree(const parse_rules *rules, const char *at, const char *end, span *list)
{
    if (end - at < 2 || (*at != '[' && *at != '{') || !is_digit(at[1]))
        return false;
    list_scan found = scan_list(rules, at, end);
    *list = found.text;
    char last = span_end(*list)[-2];
    return found.is_closed && found.is_tree && found.line_ends == 0 &&
           (is_digit(last) || is_letter(last)) && list->length <= rules->max_record;
}

static const char *take_part(const call_template *known, size_t part, const char *at,
                             const char *end)
{
    size_t start = part > 0 ? known->ends[part - 1] : 0;
    size_t length = known->ends[part] - start;
    return at && (size_t)(end - at) >= length && memcmp(at, known->text + start, length) == 0
               ? at + length
               : NULL;
}

/* The line below may go on with the statement, so it must be in view. */
static bool stands_alone(const char *line_end, const char *end)
{
    const char *next =
        ends_line(line_end, end) ? skip_spaces(skip_line_end(line_end, end), end) : end;
    return next < end && !starts_wrapped_part(*next);
}

static const char *take_known_call(text_reader *self, const char *start, const char *end)
{
    text_records *to = &self->records;
    span values[KEY_ID] = {0};
    for (const call_template *known = self->templates;
         known < self->templates + COUNT_OF(self->templates); known++) {
        const char *at = known->ends[KEY_ID] > 0 ? take_part(known, KEY_TREE, start, end) : NULL;
        if (!at || (at != values[KEY_TREE].at &&
                    !(is_at_rest(to) && is_plain_tree(to->rules, at, end, &values[KEY_TREE])))) {
            values[KEY_TREE].at = NULL;
            continue;
        }
        at = take_integer(take_part(known, KEY_N, span_end(values[KEY_TREE]), end), end,
                          &values[KEY_N]);
        at = take_integer(take_part(known, KEY_X, at, end), end, &values[KEY_X]);
        at = take_part(known, KEY_ID, at, end);
        record *made = stands_alone(at, end) ? text_add_row(to, to->line) : NULL;
        if (!made)
            continue;
        made->body = values[KEY_TREE];
        made->n = values[KEY_N];
        made->x = values[KEY_X];
        made->answer = known->answer;
        made->limit = to->view->end;
        made->origin.source = span_between(start + known->margins[0], at - known->margins[1]);
        to->resume.follows_bare_call = !known->answer.at;
        to->starts_case = known->starts_case;
        return at;
    }
    return NULL;
}

/* `made` is the only record of a line that was read at rest, and left the reader so. */
static void learn_call(text_reader *self, span line, const record *made)
{
    const span values[] = {made->body, made->n, made->x, {span_end(line), 0}};
    answer verdict = made->answer.at ? answer_of_word(made->answer) : ANSWER_NONE;
    call_template learnt = {.margins = {(size_t)(made->origin.source.at - line.at),
                                        (size_t)(span_end(line) - span_end(made->origin.source))},
                            .answer = verdict ? span_of(verdict == ANSWER_TRUE ? "true" : "false")
                                              : (span){0},
                            .starts_case = self->records.starts_case};
    const char *at = line.at;
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(values); at = span_end(values[i++])) {
        size_t gap = (size_t)((uintptr_t)values[i].at - (uintptr_t)at);
        if (gap > sizeof learnt.text - length || gap > (size_t)(span_end(line) - at))
            return;
        span seen = {0};
        if (i == KEY_TREE ? !is_plain_tree(self->records.rules, at + gap, span_end(line), &seen) ||
                                gap == 0 || is_quote(at[gap - 1])
                          : i < KEY_ID && !take_integer(at + gap, span_end(line), &seen))
            return;
        if (seen.length != values[i].length)
            return;
        memcpy(learnt.text + length, at, gap);
        learnt.ends[i] = length += gap;
    }
    self->templates[verdict != ANSWER_TRUE] = learnt;
}

/* Any other line */

static size_t indent_of(span line)
{
    enum { TAB = 8 };
    size_t width = 0;
    for (size_t i = 0; i < line.length && is_space(line.at[i]); i++)
        width = line.at[i] == '\t' ? width / TAB * TAB + TAB : width + 1;
    return width;
}

static bool is_unfinished(const text_reader *self, line_extent line)
{
    return (line.wants_more || (line.may_be_wrapped && !self->ends_at_boundary)) &&
           self->records.view->ending != WINDOW_ENDS;
}

static void refuse_crowd(text_records *to, span line)
{
    record *made = text_add_row(to, to->line);
    if (made) {
        record_spoil(made, TREECOLOR_STATUS_TOO_LARGE,
                     "the line has too many values or words; put each case on a line of its own");
        made->origin.source = line;
    }
}

/* `code` is the same line's tokens as code, if they may end bindings; else NULL. */
static line_extent read_by_grammar(text_reader *self, span text, buffer *code)
{
    text_records *to = &self->records;
    line_extent line = text_lex(to->rules, text, &self->tokens);
    span read = span_between(text.at, line.end);
    if (is_unfinished(self, line))
        return line;
    if (code)
        read_mentions(to, code);
    if (line.is_crowded && has_array(read))
        refuse_crowd(to, read);
    else if (line.is_crowded || !text_read_tokens(to, read, &self->tokens))
        to->out->prose_lines++;
    return line;
}

/* A call in a comment is prose, but a record there is read. */
static line_extent read_comment(text_reader *self, span text, span trimmed)
{
    text_records *to = &self->records;
    if (!memchr(trimmed.at, '(', trimmed.length))
        return read_by_grammar(self, text, NULL);
    const char *start = trimmed.at;
    while (is_one_of(*start, "#/*"))
        start++;
    code_line code = code_lex(to->rules, span_between(start, span_end(text)), true,
                              (char)(to->has_mark ? *trimmed.at : '\0'), &self->code_tokens);
    if (is_unfinished(self, code.extent) || self->code_tokens.failed)
        return code.extent;
    if (!has_call(to, &self->code_tokens))
        return read_by_grammar(self, text, NULL);
    to->resume.comment_hides_call |= to->resume.open_comment > 0;
    to->out->prose_lines += code.extent.line_ends + 1;
    return code.extent;
}

/* Without these, a line neither calls, binds, asserts nor opens a comment. */
static bool may_be_code(span line)
{
    static const char signs[] = "(={/";
    for (const char *sign = signs; *sign; sign++)
        if (memchr(line.at, *sign, line.length))
            return true;
    return span_starts_with(line, "assert");
}

static void read_and_learn(text_reader *self, const code_line *code, span line)
{
    text_records *to = &self->records;
    bool was_at_rest = is_at_rest(to);
    size_t rows = record_count(to->out);
    uint64_t prose_lines = to->out->prose_lines;
    read_statements(to, code, &self->code_tokens, &self->tokens);
    if (was_at_rest && is_at_rest(to) && code->extent.line_ends == 0 && !code->opens_comment &&
        record_count(to->out) == rows + 1 && record_at(to->out, rows)->kind == RECORD_ARRAY &&
        to->out->prose_lines == prose_lines)
        learn_call(self, line, record_at(to->out, rows));
}

/* Lines are joined only to make a call or to bind a list, so no stray bracket can change them. */
static line_extent read_code(text_reader *self, span text, span trimmed, bool *opens_comment)
{
    text_records *to = &self->records;
    buffer *tokens = &self->code_tokens;
    if (binding_count(to) == 0 && !may_be_code(trimmed))
        return read_by_grammar(self, text, NULL);
    code_line code = code_lex(to->rules, text, true, '\0', tokens);
    if (is_unfinished(self, code.extent) || tokens->failed)
        return code.extent;
    bool is_code = has_call(to, tokens) || has_binding(to, tokens, code.extent.line_ends == 0);
    if (!is_code && code.extent.line_ends > 0) {
        code = code_lex(to->rules, text, false, '\0', tokens);
        is_code = !tokens->failed && (has_call(to, tokens) || has_binding(to, tokens, true));
    }
    *opens_comment = code.opens_comment;
    if (code.extent.is_crowded && (is_code || has_array(trimmed)))
        refuse_crowd(to, span_between(text.at, code.extent.end));
    else if (is_code)
        read_and_learn(self, &code, span_between(text.at, code.extent.end));
    else
        return read_by_grammar(self, text, tokens->failed ? NULL : tokens);
    return code.extent;
}

static line_extent read_unusual_line(text_reader *self, span text)
{
    text_records *to = &self->records;
    text_resume *state = &to->resume;
    span line = span_between(text.at, find_line_end(to->rules->kernel, text.at, span_end(text)));
    span trimmed = span_trim(line);
    if (trimmed.length == 0) {
        text_take_blank(to);
        return (line_extent){.end = span_end(line)};
    }
    const char *closer = find_comment_end(trimmed);
    bool starts_block =
        span_starts_with(trimmed, "/*") && (!closer || closer + 2 == span_end(trimmed));
    to->indent = indent_of(line);
    to->has_mark = starts_comment(trimmed.at, span_end(trimmed), false) &&
                   !span_starts_with(trimmed, "#expect(");
    to->is_commented =
        to->has_mark || starts_block || (state->open_comment > 0 && closer != trimmed.at);
    /* Code between triple quotes may be commented out, so its bindings end there. */
    if (span_is(trimmed, "\"\"\"") || span_is(trimmed, "'''"))
        for (size_t i = 0; i < binding_count(to); i++)
            binding_at(to, i)->is_known = false;
    if (!to->is_commented && binding_count(to) > 0)
        text_dedent(to, to->indent);

    bool opens_comment = starts_block && !closer;
    line_extent read = to->is_commented ? read_comment(self, text, trimmed)
                                        : read_code(self, text, trimmed, &opens_comment);
    if (is_unfinished(self, read))
        return read;
    if (state->open_comment > 0 && find_comment_end(span_between(text.at, read.end)))
        state->open_comment = state->comment_hides_call = 0;
    if (opens_comment && state->open_comment == 0)
        state->open_comment = self->line + read.line_ends + 1;
    return read;
}

static void enter_line(text_reader *self, uint64_t line)
{
    text_records *to = &self->records;
    const text_resume *state = &to->resume;
    if ((state->draft.exists && self->offset - state->draft.source.end > LONGEST_WAIT) ||
        (state->awaited.exists && self->offset - state->awaited.line_start > LONGEST_WAIT))
        text_finish(to);
    to->line = line;
    to->line_start = self->offset;
    to->indent = 0;
    to->has_mark = to->is_commented = to->starts_item = to->starts_case = false;
    to->early_argument = (extent){0};
}

/* Returns false if the line goes on beyond those in view. */
static bool read_line(text_reader *self, bool *is_usual)
{
    text_records *to = &self->records;
    const char *at = window_at(to->view, self->offset);
    const char *end = to->view->lines_end;
    enter_line(self, self->line);
    if (binding_count(to) > 0 && is_one_of(*at, "[0123456789rIOtf") && !to->resume.open_comment)
        text_dedent(to, 0);
    line_extent line = {.end = to->resume.open_comment ? NULL : take_usual_line(to, at, end)};
    *is_usual = line.end != NULL;
    line.end = line.end ? line.end : take_known_call(self, at, end);
    if (!line.end && is_unfinished(self, line = read_unusual_line(self, span_between(at, end))))
        return false;
    self->offset = window_offset(to->view, skip_line_end(line.end, end));
    self->line += line.line_ends + 1;
    return true;
}

static void read_lines(text_reader *self)
{
    const window *view = self->records.view;
    uint64_t end = window_offset(view, view->lines_end);
    bool is_usual;
    while (self->offset < end && read_line(self, &is_usual))
        ;
    /* Waiting for a quarter more each time keeps the rereading linear. */
    self->retry_at = self->offset < end ? end + (end - self->offset) / 4 : 0;
}

/* A line too long to hold is taken for a tree, so that the n and x after it share its row. */
static void skip_long_line(text_reader *self)
{
    text_records *to = &self->records;
    const window *view = to->view;
    const char *at = window_at(view, self->offset);
    while (self->skips_to && (at = to->rules->kernel->find_on_line(at, view->end, self->skips_to,
                                                                   '\n')) < view->end) {
        if (!is_line_end(*at)) {
            self->skips_to = '\n';
            continue;
        }
        if (self->skips_to == '\n') {
            self->skips_to = '\0';
            self->offset = window_offset(view, at);
            enter_line(self, self->skipped_line);
            text_take_list(to, (span){at, 1});
            text_spoil(to, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        }
        at = skip_line_end(at, view->end);
        self->line++;
    }
    self->offset = window_offset(view, at);
    if (self->skips_to && view->ending == WINDOW_ENDS)
        record_add_problem(to->out, self->skipped_line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
}

/* Where the text breaks off, a record without its x may have lost it to the damage. */
static void finish(text_records *to)
{
    if (to->view->ending == WINDOW_ENDS ||
        (text_has_field(to, KEY_TREE) && text_has_field(to, KEY_X)))
        text_finish(to);
    if (to->view->ending != WINDOW_ENDS)
        return;
    text_end_bindings(to);
    if (to->resume.comment_hides_call)
        text_refuse(to, to->resume.open_comment - 1, (span){0},
                    "this comment is never closed, so the calls below it were not read");
}

uint64_t text_read(void *state, const window *view, record_list *out)
{
    text_reader *self = state;
    text_records *to = &self->records;
    to->view = view;
    to->out = out;
    uint64_t end = window_offset(view, view->end);
    uint64_t limit = to->rules->max_record;
    if (self->skips_to)
        skip_long_line(self);
    if (window_offset(view, view->lines_end) >= self->retry_at || view->ending != WINDOW_GOES_ON ||
        is_too_long_to_hold(end - self->offset, limit))
        read_lines(self);
    if (is_too_long_to_hold(end - self->offset, limit)) {
        text_finish(to);
        self->skips_to = self->retry_at > 0 ? ']' : '\n';
        self->skipped_line = self->line;
        self->retry_at = 0;
        skip_long_line(self);
    }
    if (view->ending != WINDOW_GOES_ON)
        finish(to);
    uint64_t needed = text_pause(to, self->offset);
    out->records.failed |= self->tokens.failed || self->code_tokens.failed || to->bindings.failed;
    return needed;
}

/* Speculative scans. A line that starts a case finishes whatever record came before it, so a
 * speculative scan can start there with a blank resume state, if the real one holds nothing but
 * that record. */

static bool resume_like(void *state, const void *other, uint64_t offset)
{
    text_reader *self = state;
    text_reader_start(self, ((const text_reader *)other)->records.rules);
    self->offset = offset;
    self->records.resume.has_had_row = true;
    return true;
}

static bool has_early_list(span line)
{
    enum { REACH = 80 }; /* enough for an assertion before it */
    const char *opener = memchr(line.at, '[', line.length < REACH ? line.length : REACH);
    return opener && opener + 1 < span_end(line) && is_digit(opener[1]) && !is_comment_line(line) &&
           !memchr(line.at, ',', (size_t)(opener - line.at)) &&
           !starts_wrapped_part(*skip_spaces(line.at, opener));
}

static const char *guess_boundary(const void *resume_from, span piece)
{
    (void)resume_from;
    const char *end = span_end(piece);
    for (const char *start; (start = line_start_before(piece, end)); end = start) {
        if (!has_early_list(span_between(start, end)))
            continue;
        const char *previous = *start == '[' ? line_start_before(piece, start) : NULL;
        span above = {previous, previous ? (size_t)(start - previous) : 0};
        return previous && span_starts_with(above, "root =") && !has_early_list(above) ? previous
                                                                                       : start;
    }
    return NULL;
}

static void scan_segment(void *state, const window *segment, record_list *out)
{
    text_reader *self = state;
    self->ends_at_boundary = true;
    self->records.view = segment;
    self->records.out = out;
    self->starts_case = segment->at < segment->lines_end &&
                        read_line(self, &self->starts_as_usual) && self->records.starts_case;
    if (self->starts_case)
        read_lines(self);
    out->records.failed |=
        self->tokens.failed || self->code_tokens.failed || self->records.bindings.failed;
}

static bool commit(void *state, const commit_request *given, uint64_t *first_line)
{
    text_reader *self = state;
    const text_reader *ahead = given->ahead;
    text_records *to = &self->records;
    to->out = given->out;
    if (self->offset < given->start && !self->skips_to) { /* its last line might have gone on */
        window before = *given->view;
        before.end = before.lines_end = window_at(&before, given->start);
        to->view = &before;
        self->ends_at_boundary = true;
        read_lines(self);
        self->ends_at_boundary = false;
    }
    to->view = given->view;
    if (self->offset != given->start || self->skips_to || !ahead->starts_case ||
        !text_is_between_cases(to, ahead->starts_as_usual))
        return false;
    text_finish(to);
    text_resume_from(to, &ahead->records, self->line);
    *first_line = self->line;
    self->line += ahead->line;
    self->offset = ahead->offset;
    self->retry_at = ahead->retry_at;
    return true;
}

/* It takes whatever no other format has, and reads titles for itself. */
static bool open_text(void *state, file_head *file)
{
    text_reader_start(state, file->rules);
    file->data.titles = 0;
    return true;
}

const speculation_methods text_speculation = {resume_like, commit, .guess_boundary = guess_boundary,
                                              .scan_segment = scan_segment};

const format text_format = {.kind = FORMAT_TEXT,
                            .state_size = sizeof(text_reader),
                            .open = open_text,
                            .scan = text_read,
                            .speculation = &text_speculation,
                            .free = text_reader_free};
