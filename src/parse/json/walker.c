#include "parse/json/walker.h"

#include "base/utf8.h"
#include "parse/array.h"
#include "parse/json/string.h"
#include "parse/lines.h"

/* A key or an unknown word longer than this is not kept, and so not looked at. */
enum { LONGEST_NAME = 256 };

void json_walker_start(json_walker *self, const parse_rules *rules, bool is_one_line,
                       uint64_t offset, uint64_t line)
{
    memset(self, 0, offsetof(json_walker, levels));
    self->kernel = rules->kernel;
    self->is_one_line = is_one_line;
    self->start = self->offset = self->lines_counted_to = offset;
    self->line = line;
    json_records_start(&self->records, rules);
}

static const window *view_of(const json_walker *self)
{
    return self->records.store.view;
}

static uint64_t line_at(json_walker *self, uint64_t offset)
{
    if (!self->is_one_line && offset > self->lines_counted_to) {
        extent passed = {self->lines_counted_to, offset};
        self->line += count_line_ends(self->kernel, window_span(view_of(self), passed));
        self->lines_counted_to = offset;
    }
    return self->line;
}

static void break_off(json_walker *self, const char *complaint, span found)
{
    record_list *out = self->records.rows.out;
    self->is_broken = true;
    out->skips_rest |= !self->is_one_line;
    if (self->is_one_line && self->last_row_ended_value && record_count(out) > 0)
        out->records.length -= sizeof(record); /* junk follows that record, so withdraw its row */

    span cause = arena_printf(out->memory, "%s%s%s%s%s", complaint, found.at ? ", but found '" : "",
                              excerpt_of(found).text, found.at ? "'" : "",
                              self->is_one_line ? "" : REST_IS_SKIPPED);
    record row = record_problem(line_at(self, self->offset), TREECOLOR_STATUS_SYNTAX, cause.at);
    if (self->is_one_line && self->records.rows.count == 0 &&
        self->offset - self->start > self->records.rules->max_record)
        row = record_problem(self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    json_records_abandon(&self->records, row, self->offset);
}

static void break_at(json_walker *self, span found)
{
    static const char *const wanted[] = {
        [EXPECT_VALUE] = "expected a JSON value",
        [EXPECT_VALUE_OR_CLOSER] = "expected a JSON value",
        [EXPECT_KEY] = "expected a key in quotes after the comma",
        [EXPECT_KEY_OR_CLOSER] = "expected a key in quotes",
        [EXPECT_COLON] = "expected a colon",
        [EXPECT_COMMA_OR_CLOSER] = "expected a comma or the matching bracket",
    };
    bool is_between_documents = self->depth == 0;
    break_off(self, is_between_documents ? "expected a JSON object" : wanted[self->expectation],
              found);
}

static bool is_skipping(const json_walker *self)
{
    return self->depth > JSON_MAX_DEPTH ||
           (self->depth > 0 && self->levels[self->depth - 1].is_skipped);
}

static bool expects_value(const json_walker *self)
{
    return self->expectation <= EXPECT_VALUE_OR_CLOSER || is_skipping(self);
}

static bool expects_key(const json_walker *self)
{
    return (self->expectation == EXPECT_KEY || self->expectation == EXPECT_KEY_OR_CLOSER) &&
           !is_skipping(self);
}

static void end_value(json_walker *self)
{
    self->expectation = self->depth > 0 ? EXPECT_COMMA_OR_CLOSER : EXPECT_VALUE;
    self->has_had_value |= self->depth == 0;
}

/* Bare values after a document are data in some other form, and must not be passed over. */
static bool is_stray(const json_walker *self)
{
    return self->depth == 0 && self->has_had_value;
}

static void open_level(json_walker *self, char opener)
{
    self->last_row_ended_value = false;

    if (self->depth >= JSON_MAX_DEPTH) {
        json_records_too_deep(&self->records, line_at(self, self->offset));
        self->depth++;
        return;
    }
    bool is_object = opener == '{';
    bool is_tree = is_skipping(self) || json_records_role(&self->records) == KEY_TREE;
    self->levels[self->depth++] = (json_level){
        .closer = closer_of(opener),
        .is_skipped = is_tree && !is_object,
    };
    self->expectation = is_object ? EXPECT_KEY_OR_CLOSER : EXPECT_VALUE_OR_CLOSER;

    json_records_open(&self->records, is_object ? JSON_OBJECT : JSON_LIST, self->offset,
                      is_tree && !is_object ? self->line : line_at(self, self->offset));
}

static bool can_close(const json_walker *self, char closer)
{
    if (self->depth == self->floor || self->depth > JSON_MAX_DEPTH)
        return self->depth > self->floor;
    return closer == self->levels[self->depth - 1].closer &&
           (is_skipping(self) || self->expectation == EXPECT_COMMA_OR_CLOSER ||
            self->expectation == EXPECT_VALUE_OR_CLOSER ||
            self->expectation == EXPECT_KEY_OR_CLOSER);
}

static void close_level(json_walker *self)
{
    uint64_t rows = self->records.rows.count;

    if (self->depth-- <= JSON_MAX_DEPTH)
        json_records_close(&self->records, self->offset + 1);
    if (self->records.rows.count > rows)
        self->record_depth = self->depth;
    self->last_row_ended_value = self->depth == 0 && rows == 0 && self->records.rows.count == 1;
    end_value(self);
}

static void start_run(json_walker *self, json_run run, uint64_t start)
{
    self->run = run;
    self->run_start = start;
    self->run_has_escapes = self->run_holds_array = self->run_is_name = false;
    self->run_wrappers = 0;
    self->run_watch = (case_watch){0};
}

/* In a document, which a person may have typed and where bad syntax costs the whole file, a comma
 * may also stand before the closing bracket. */
static json_expectation expectation_after_comma(const json_walker *self)
{
    if (self->levels[self->depth - 1].closer == '}')
        return self->is_one_line ? EXPECT_KEY : EXPECT_KEY_OR_CLOSER;
    return self->is_one_line ? EXPECT_VALUE : EXPECT_VALUE_OR_CLOSER;
}

static bool take_punctuation(json_walker *self, char c)
{
    if (c == ':' && self->expectation == EXPECT_COLON)
        self->expectation = EXPECT_VALUE;
    else if (c == ',' && self->expectation == EXPECT_COMMA_OR_CLOSER)
        self->expectation = expectation_after_comma(self);
    else
        return c != ':' && self->depth == 0; /* between documents */
    return true;
}

/* Takes the character at `offset`, which is outside any token. */
static bool take_character(json_walker *self, char c)
{
    switch (c) {
    case '[':
    case '{':
    case '(':
        if (!expects_value(self))
            return false;
        open_level(self, c);
        return true;
    case ']':
    case '}':
    case ')':
        if (!can_close(self, c))
            return false;
        close_level(self);
        return true;
    case ':':
    case ',':
    case ';':
        return take_punctuation(self, c);
    case '"':
    case '\'':
        self->quote = c;
        start_run(self, RUN_STRING, self->offset + 1);
        return (expects_value(self) || expects_key(self)) && !is_stray(self);
    case '#':
    case '/':
    case '`':
    case '~':
        start_run(self, RUN_COMMENT, self->offset);
        return true;
    default:
        start_run(self, RUN_WORD, self->offset);
        self->run_is_name = is_letter(c);
        return true;
    }
}

static void take_key(json_walker *self, extent name)
{
    char unescaped[LONGEST_NAME];
    span text =
        name.end - name.start > LONGEST_NAME ? span_of("...") : window_span(view_of(self), name);
    json_records_name(&self->records,
                      span_trim(self->run_has_escapes ? json_unescape(text, unescaped) : text));
}

static void take_scalar(json_walker *self, json_value value)
{
    json_records_scalar(&self->records, value,
                        (string_signs){self->run_holds_array, self->run_watch.place == CASE_SEEN});
    if (json_records_is_in_tree(&self->records))
        self->levels[self->depth - 1].is_skipped = true;
    end_value(self);
}

static void end_string(json_walker *self, extent inside)
{
    if (expects_key(self)) {
        take_key(self, inside);
        self->expectation = EXPECT_COLON;
    } else if (!is_skipping(self)) {
        take_scalar(self, (json_value){inside, JSON_STRING, self->run_has_escapes, false});
    }
}

/* Under one of our keys any word passes here, so that a bad value spoils only its own record. */
static void end_word(json_walker *self, extent word)
{
    span text = span_of("...");
    if (word.end - word.start <= LONGEST_NAME) {
        text = span_trim(window_span(view_of(self), word));
        if (text.length == 0)
            return;
        word = window_extent(view_of(self), text);
    }
    if (expects_key(self) && json_is_literal(text)) { /* as Python allows */
        json_records_name(&self->records, text);
        self->expectation = EXPECT_COLON;
        return;
    }
    if (!expects_value(self) || is_stray(self) ||
        (json_records_role(&self->records) == KEY_OTHER && !json_is_literal(text) &&
         (self->depth == 0 || word.end - word.start <= LONGEST_NAME))) {
        break_at(self, text);
        return;
    }
    take_scalar(self, (json_value){.text = word, .kind = JSON_WORD});
}

/* A name goes on through its brackets, as in np.int64(3). */
static bool ends_word(json_walker *self, char c)
{
    if (is_digit(c))
        return false;
    if (self->run_is_name && (c == '(' || (c == ')' && self->run_wrappers > 0))) {
        self->run_wrappers = c == '(' ? self->run_wrappers + 1 : self->run_wrappers - 1;
        return false;
    }
    return is_space(c) || is_one_of(c, ",:[]{}()\"'");
}

static const char *walk_string(json_walker *self, const char *at, const char *end)
{
    self->run_holds_array |= *at == '[' && window_offset(view_of(self), at) == self->run_start;
    const char *start = at;
    if (self->is_after_backslash && !is_line_end(*at))
        at++;
    self->is_after_backslash = false;
    at = self->kernel->find_on_line(at, end, self->quote, '\\');
    self->offset = window_offset(view_of(self), at);
    if (!expects_key(self) && json_records_role(&self->records) == KEY_OTHER)
        case_watch_add(&self->run_watch, span_between(start, at));
    if (at == end)
        return at;
    if (*at == '\\') {
        self->run_has_escapes = self->is_after_backslash = true;
    } else if (*at == self->quote) {
        self->run = RUN_NONE;
        end_string(self, (extent){self->run_start, self->offset});
    } else {
        break_off(self, "a string has no closing quote", (span){0});
    }
    return at + 1;
}

/* Goes on with the token under way, or takes the next one. `at` is before `end`. */
static const char *walk_on(json_walker *self, const char *at, const char *end)
{
    switch (self->run) {
    case RUN_STRING:
        return walk_string(self, at, end);
    case RUN_WORD:
        while (at < end && !ends_word(self, *at))
            at++;
        self->offset = window_offset(view_of(self), at);
        if (at < end) {
            self->run = RUN_NONE;
            end_word(self, (extent){self->run_start, self->offset});
        }
        return at;
    case RUN_COMMENT:
        at = find_line_end(self->kernel, at, end);
        self->run = at < end ? RUN_NONE : RUN_COMMENT;
        return at;
    default:
        break;
    }
    if (is_skipping(self))
        at = self->kernel->find_nesting(at, end);
    while (at < end && is_space(*at))
        at++;
    if (at == end)
        return at;
    self->offset = window_offset(view_of(self), at);
    if (!take_character(self, *at))
        break_at(self, (span){at, 1});
    self->records.rows.out->prose_lines += self->run == RUN_COMMENT;
    return at + 1;
}

static void finish(json_walker *self)
{
    if (self->run == RUN_WORD)
        end_word(self, (extent){self->run_start, self->offset});
    if (self->is_broken)
        return;
    if (self->run == RUN_STRING || self->depth > 0)
        break_off(self,
                  self->is_one_line ? "the line ends in the middle of a JSON value"
                                    : "the file ends in the middle of a JSON value",
                  (span){0});
    else if (self->is_one_line && self->records.rows.count == 0)
        record_add_problem(self->records.rows.out, self->line, TREECOLOR_STATUS_MISSING_FIELD,
                           "the line holds no record" NEEDS_KEYS);
}

static uint64_t pause_walk(json_walker *self)
{
    (void)line_at(self, self->offset);
    uint64_t needed = json_records_pause(&self->records, self->offset);
    if (self->run != RUN_STRING && self->run != RUN_WORD)
        return needed;
    uint64_t length = self->offset - self->run_start;
    bool is_field = self->expectation <= EXPECT_VALUE_OR_CLOSER && !is_skipping(self) &&
                    (json_records_role(&self->records) != KEY_OTHER ||
                     (self->run_holds_array && self->records.open_objects == 0));
    bool is_kept =
        length <= LONGEST_NAME || (is_field && length <= self->records.rules->max_record);
    return is_kept && self->run_start < needed ? self->run_start : needed;
}

uint64_t json_walk(json_walker *self, const window *view, record_list *out)
{
    self->is_finished = view->ending != WINDOW_GOES_ON;
    json_records_resume(&self->records, view, out);
    if (!self->is_broken && !json_records_failed(&self->records)) {
        const char *at = window_at(view, self->offset);
        while (at < view->end && !self->is_broken && !self->records.scopes.failed)
            at = walk_on(self, at, view->end);
    }
    uint64_t needed = self->offset = window_offset(view, view->end);
    if (!self->is_broken && !json_records_failed(&self->records)) {
        if (view->ending == WINDOW_ENDS)
            finish(self);
        else if (view->ending == WINDOW_GOES_ON)
            needed = pause_walk(self);
        else
            json_rows_release(&self->records.rows);
    }
    self->last_row_ended_value = false; /* that row is handed over, and cannot be withdrawn */
    out->records.failed |= json_records_failed(&self->records);
    return needed;
}

void json_walker_free(void *state)
{
    json_records_free(&((json_walker *)state)->records);
}
