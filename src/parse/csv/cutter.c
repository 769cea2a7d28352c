#include "parse/csv/cutter.h"

#include <inttypes.h>

#include "base/name_set.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/csv/bare.h"
#include "parse/csv/surroundings.h"
#include "parse/format.h"
#include "parse/lines.h"

#define CAUSE_OPEN_QUOTE "a quote in this row is never closed"
#define CAUSE_NO_END CAUSE_OPEN_QUOTE REST_IS_SKIPPED

enum { MOST_VERDICT_COLUMNS = 64, MOST_LISTED_COLUMNS = 12 };

static void describe_lack(csv_cutter *self)
{
    bool has_tree = self->header.map.column[KEY_TREE];
    buffer_printf(&self->lack, "the table has no column for %s, only", has_tree ? "x" : "the tree");
    csv_row row = csv_header_row(&self->header, self->rules->kernel);
    size_t listed = 0;
    for (csv_cell cell; csv_next_cell(&row, &cell);)
        if (cell.text.length > 0 && listed++ < MOST_LISTED_COLUMNS)
            buffer_printf(&self->lack, "%s '%s'", listed > 1 ? "," : "",
                          excerpt_of(cell.text).text);
    buffer_printf(&self->lack, "%s; say which is which with --field %s",
                  listed > MOST_LISTED_COLUMNS ? " and more" : "",
                  has_tree ? "x=NAME, or use --x LABEL" : "tree=NAME,x=NAME or --field input=NAME");
}

bool csv_set_header(csv_cutter *self, csv_header header)
{
    self->header_text.length = self->lack.length = self->kept_columns.length = 0;
    self->named_verdicts = 0;
    (void)buffer_append(&self->header_text, header.text.at, header.text.length);
    self->header = header;
    self->header.text = buffer_span(&self->header_text);
    if (!csv_header_is_enough(&header, self->rules))
        describe_lack(self);
    csv_row row = csv_header_row(&header, self->rules->kernel);
    for (csv_cell cell; self->rules->kept && csv_next_cell(&row, &cell);) {
        kept_match match = kept_named(self->rules->kept, span_trim(cell.text));
        (void)buffer_append(&self->kept_columns, &match, sizeof match);
    }
    return !self->header_text.failed && !self->lack.failed && !self->kept_columns.failed;
}

bool csv_start(csv_cutter *self, const parse_rules *rules, csv_header header, uint64_t offset)
{
    memset(self, 0, offsetof(csv_cutter, header_text));
    self->rules = rules;
    self->offset = offset;
    return csv_set_header(self, header);
}

typedef struct row_fields {
    span fields[KEY_COUNT];
    kept_value *kept;
    size_t width;
    size_t filled;     /* cells that are not blank */
    uint64_t verdicts; /* a bit for each unknown column that has true or false */
    uint64_t digits;   /* those of them that have 1 or 0 */
    bool has_surplus;
    bool has_number;
} row_fields;

static void read_fields(const csv_cutter *self, csv_row *row, arena *memory, row_fields *found)
{
    const csv_header *header = &self->header;
    const kept_match *kept = (const kept_match *)self->kept_columns.bytes;
    size_t kept_width = self->kept_columns.length / sizeof *kept;
    for (csv_cell cell; csv_next_cell(row, &cell);) {
        size_t column = ++found->width;
        if (column <= kept_width && (kept[column - 1].exact | kept[column - 1].loose))
            kept_offer(found->kept, kept[column - 1], csv_cell_text(&cell, memory), false);
        if (cell.text.length == 0)
            continue;
        found->filled++;
        found->has_number |= is_digit(*cell.text.at);
        found->has_surplus |= column > header->last_column;
        key name = column_key(&header->map, column);
        if (name != KEY_OTHER) {
            found->fields[name] = csv_cell_text(&cell, memory);
        } else if (column <= MOST_VERDICT_COLUMNS && is_verdict_like(cell.text)) {
            found->verdicts |= UINT64_C(1) << (column - 1);
            found->digits |= (uint64_t)(cell.text.length == 1) << (column - 1);
        }
    }
    for (key name = KEY_TREE; header->delimiter == '|' && name < KEY_OTHER; name++)
        found->fields[name] = bare_value(found->fields[name], name, &self->rules->names);
}

static void name_verdicts(csv_cutter *self, const row_fields *found, record_list *out)
{
    uint64_t columns = found->verdicts;
    uint64_t digits = found->digits;
    self->named_verdicts |= columns;
    csv_row row = csv_header_row(&self->header, self->rules->kernel);
    for (csv_cell cell; columns > 0 && csv_next_cell(&row, &cell); columns >>= 1, digits >>= 1)
        if (columns & 1 && (!(digits & 1) || is_named_like_answer(cell.text)))
            name_set_add(out->unread, cell.text);
}

/* Rows may leave out their last cells. But if one stops at x, and a label starts as x does, it may
 * have been cut there. */
static bool may_be_cut_in_x(const csv_header *header, const row_fields *found)
{
    span x = found->fields[KEY_X];
    span tree = found->fields[KEY_TREE];
    if (found->width >= header->map.width || found->width != header->map.column[KEY_X] ||
        x.length == 0)
        return false;
    for (size_t at = 0; at + x.length < tree.length; at++)
        if ((at == 0 || !is_digit(tree.at[at - 1])) && is_digit(tree.at[at + x.length]) &&
            span_equals((span){tree.at + at, x.length}, x))
            return true;
    return false;
}

/* Why the row's cells cannot be trusted, or NULL. */
static const char *syntax_cause(const csv_cutter *self, const csv_row *row, span text,
                                const row_fields *found)
{
    const csv_header *header = &self->header;
    if (found->width == 1 && header->delimiter == '|' && is_answer_line(text, self->rules))
        return "this answer stands outside the table; give it a column";
    if (row->quoting == CSV_TEXT_AFTER_QUOTE)
        return "there is text after a closing quote; double each quote inside a quoted cell";
    if (found->has_surplus)
        return "the row has more cells than the header; put quotes round a cell with commas";
    if (may_be_cut_in_x(header, found))
        return "the row stops early, so its x may have lost a digit; end it with a delimiter";
    return header->map.repeated == KEY_OTHER ? NULL : key_given_twice(header->map.repeated);
}

/* The record is filled in where it lies: copying it is a large share of cutting a short row. */
static void add_row(csv_cutter *self, const window *view, const csv_row *row,
                    const row_fields *found, record_list *out)
{
    record *made = record_start(out, RECORD_ARRAY, self->line);
    if (!made)
        return;
    span text = span_between(window_at(view, self->offset), row->at);
    const char *cause = syntax_cause(self, row, text, found);
    record_set_fields(made, found->fields);
    made->origin = (record_origin){.source = text, .kept = found->kept};
    if (text.length > self->rules->max_record && span_trim(text).length > self->rules->max_record)
        *made = record_problem(self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    else if (self->lack.length > 0)
        record_spoil(made, TREECOLOR_STATUS_MISSING_FIELD,
                     arena_copy(out->memory, buffer_span(&self->lack)).at);
    else if (cause)
        record_spoil(made, TREECOLOR_STATUS_SYNTAX, cause);
    else if ((uintptr_t)made->body.at - (uintptr_t)text.at < text.length) /* not a copy */
        made->limit = view->end;
    if ((found->verdicts & ~self->named_verdicts) && !made->answer.at)
        name_verdicts(self, found, out);
}

/* Such a row need not be tried as a header, which would take longer than solving it. */
static bool is_plainly_case(const row_fields *found)
{
    span tree = found->fields[KEY_TREE];
    span x = found->fields[KEY_X];
    if (tree.length == 0)
        return span_contains(found->fields[KEY_INPUT], "[");
    return x.length > 0 ? is_digit(*x.at) && (*tree.at == '[' || is_digit(*tree.at))
                        : tree.length > 1 && *tree.at == '[' && is_digit(tree.at[1]);
}

/* A row such as `2,tree,x` may as well be a bad case, which must not vanish. It is a header if it
 * repeats the last one, or if the rows below it would otherwise be misread. */
static bool outweighs_values(const csv_header *later, const csv_header *last,
                             const parse_rules *rules)
{
    bool moves_column = later->delimiter != last->delimiter;
    for (size_t name = 0; name < KEY_COUNT; name++)
        moves_column |=
            later->map.column[name] && later->map.column[name] != last->map.column[name];
    return csv_header_is_enough(later, rules) &&
           (moves_column || span_equals(span_trim(later->text), span_trim(last->text)));
}

/* A document may have tables of other things. A row as wide as the cases may be a bad one. */
static bool heads_aside(const csv_cutter *self, const csv_header *later, span text, size_t width)
{
    const csv_header *framed = later->dialect != CSV_PLAIN ? later : &self->header;
    return framed->dialect != CSV_PLAIN &&
           (self->lack.length > 0 || width != self->header.map.width) &&
           is_beside_table(text, framed, self->rules, true);
}

/* Takes a row that is no record: an empty one, a comment, the Markdown around a table, or a header.
 * A later header counts too, since files get joined. */
static bool take_other_row(csv_cutter *self, span text, const row_fields *found, record_list *out)
{
    span tree = found->fields[KEY_TREE];
    bool follows_gap = self->follows_gap;
    self->follows_gap = found->filled == 0;
    if (found->filled == 0)
        return true;
    if (is_plainly_case(found))
        return false;
    bool has_tree =
        tree.length > 0 && *tree.at != '#' && starts_like_array(tree) && !is_row_count(text);
    bool has_values = found->has_number || (has_tree && !is_letter(*tree.at)); /* n may be a name */
    csv_header header;
    if (csv_find_later_header(self->rules, text, &self->header, follows_gap && !has_tree,
                              &header) &&
        (!has_values || outweighs_values(&header, &self->header, self->rules))) {
        bool is_aside = follows_gap && heads_aside(self, &header, text, found->width);
        (void)csv_set_header(self, header);
        return self->lack.length == 0 || is_aside;
    }
    if (has_tree)
        return false;
    bool is_error_cell = tree.length > 1 && tree.at[1] != ' ' && *tree.at == '#'; /* #NAME? */
    bool is_prose = (self->header.delimiter == '|' &&
                     is_beside_table(text, &self->header, self->rules, follows_gap)) ||
                    (found->filled == 1 && is_comment_line(text) && !is_error_cell);
    out->prose_lines += is_prose;
    self->follows_gap = is_prose;
    return is_prose;
}

/* A row whose quote is never closed costs its first line alone if the next looks like a row: as
 * wide as the header, or cut too. Else this returns false. */
static bool cut_broken_row(csv_cutter *self, const window *view, record_list *out)
{
    span rest = span_between(window_at(view, self->offset), view->lines_end);
    span line = take_line(self->rules->kernel, &rest);
    span below = rest;
    span next = {0};
    while (below.length > 0 && span_trim(next).length == 0)
        next = take_line(self->rules->kernel, &below);
    csv_row row = csv_row_under(&self->header, self->rules->kernel, next.at ? next : rest);
    size_t width = csv_skip_row(&row);
    if (span_trim(next).length > 0 && row.quoting != CSV_QUOTE_OPEN &&
        width != self->header.map.width)
        return false;
    record_add_problem(out, self->line++, TREECOLOR_STATUS_SYNTAX, CAUSE_OPEN_QUOTE);
    record_set_source(out, line);
    self->offset = window_offset(view, rest.at);
    self->has_passed_header = true;
    return true;
}

/* The quote that seemed to close a cut cell may open one, on the line where the row has stopped. */
static bool cut_up_to_quote(csv_cutter *self, const csv_row *row, span text, record_list *out)
{
    const char *quote = row->misplaced;
    if (row->quoting != CSV_QUOTE_MISPLACED ||
        !(is_line_end(quote[-1]) || quote[-1] == row->delimiter))
        return false;
    while (!is_line_end(quote[-1]))
        quote--;
    span lost = span_between(text.at, quote);
    uint64_t first = self->line;
    self->line += count_line_ends(self->rules->kernel, lost);
    self->offset += lost.length;
    self->has_cited_line = true;
    record_add_problem(out, first, TREECOLOR_STATUS_SYNTAX,
                       arena_printf(out->memory,
                                    CAUSE_OPEN_QUOTE "; reading goes on at line %" PRIu64,
                                    self->line + 1)
                           .at);
    record_set_source(out, lost);
    return true;
}

/* Returns false if the row goes on beyond the whole lines in view. */
static bool cut_row(csv_cutter *self, const window *view, record_list *out)
{
    const char *start = window_at(view, self->offset);
    csv_row row =
        csv_row_under(&self->header, self->rules->kernel, span_between(start, view->lines_end));
    row_fields found = {.kept = kept_values_new(self->rules->kept, out->memory)};
    read_fields(self, &row, out->memory, &found);
    span text = span_between(start, row.at);
    if (row.quoting == CSV_QUOTE_OPEN && view->ending != WINDOW_ENDS)
        return (view->ending == WINDOW_BREAKS_OFF ||
                is_too_long_to_hold((uint64_t)(view->end - start), self->rules->max_record)) &&
               row.line_ends > 2 && cut_broken_row(self, view, out);
    if (row.quoting == CSV_QUOTE_OPEN || row.quoting == CSV_QUOTE_MISPLACED) {
        if (!cut_broken_row(self, view, out) && !cut_up_to_quote(self, &row, text, out)) {
            record_give_up(out, self->line, TREECOLOR_STATUS_SYNTAX, CAUSE_NO_END);
            record_set_source(out, take_line(self->rules->kernel, &text));
        }
        return true;
    }

    if (self->has_passed_header && !take_other_row(self, text, &found, out))
        add_row(self, view, &row, &found, out);
    self->has_passed_header = true;
    self->offset += text.length;
    self->line += row.line_ends;
    return true;
}

static void skip_long_row(csv_cutter *self, const window *view, record_list *out)
{
    const char *at = window_at(view, self->offset);
    while (self->is_skipping &&
           (at = self->rules->kernel->find_on_line(at, view->end, '"', '"')) < view->end) {
        if (*at == '"') {
            self->is_in_quotes = !self->is_in_quotes;
            at++;
        } else {
            self->is_skipping = self->is_in_quotes;
            self->line++;
            at = skip_line_end(at, view->end);
        }
    }
    self->offset = window_offset(view, at);
    if (self->is_skipping && self->is_in_quotes && view->ending == WINDOW_ENDS)
        record_give_up(out, self->skipped_row_line, TREECOLOR_STATUS_SYNTAX, CAUSE_NO_END);
    else if (!self->is_skipping || view->ending == WINDOW_ENDS)
        record_add_problem(out, self->skipped_row_line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
}

static uint64_t cut(void *state, const window *view, record_list *out)
{
    csv_cutter *self = state;
    if (self->is_skipping)
        skip_long_row(self, view, out);

    uint64_t end = window_offset(view, view->end);
    uint64_t lines_end = window_offset(view, view->lines_end);
    bool is_worth_trying = lines_end >= self->retry_at || view->ending != WINDOW_GOES_ON ||
                           is_too_long_to_hold(end - self->offset, self->rules->max_record);
    while (is_worth_trying && self->offset < lines_end && !out->skips_rest) {
        if (!cut_row(self, view, out)) {
            /* Waiting for a quarter more each time keeps the rereading linear. */
            self->retry_at = lines_end + (lines_end - self->offset) / 4;
            break;
        }
    }
    out->records.failed |=
        self->header_text.failed || self->lack.failed || self->kept_columns.failed;

    if (is_too_long_to_hold(end - self->offset, self->rules->max_record)) {
        self->is_skipping = true;
        self->is_in_quotes = false;
        self->skipped_row_line = self->line;
        self->retry_at = 0;
    }
    return self->offset;
}

/* A header looks like a title, so each of those is tried. One word is a header only if the user
 * said that the file is CSV. */
static bool open_csv(void *state, opening *file)
{
    csv_cutter *self = state;
    bool is_said = file->rules->format == FORMAT_CSV;
    csv_header header = {',', NO_COLUMNS, span_of(""), CSV_PLAIN, 0};
    data_start place = {.rest = file->text};
    bool has_header;
    while (!(has_header = csv_find_header(file->rules, place.rest, is_said ? 1 : 2, &header)) &&
           skip_title(file->rules->kernel, &place))
        ;
    if (has_header && !is_said && is_table_in_text(place.rest, &header, file->rules))
        return false;
    if (has_header) {
        file->data = place;
        file->cause = NULL;
        (void)record_start(file->out, RECORD_PREAMBLE, place.line);
    } else if (!is_said) {
        return false;
    } else if (!file->cause && span_trim(file->text).length > 0) {
        file->cause =
            "there is no CSV header; it needs the columns root and x, or input, or those that "
            "--field names";
    }
    (void)csv_start(self, file->rules, header, opening_data_offset(file));
    self->line = file->data.line;
    return true;
}

static void free_state(void *state)
{
    csv_cutter *self = state;
    buffer_free(&self->header_text);
    buffer_free(&self->lack);
    buffer_free(&self->kept_columns);
}

const format csv_format = {.kind = FORMAT_CSV,
                           .state_size = sizeof(csv_cutter),
                           .open = open_csv,
                           .cut = cut,
                           .scouting = &csv_scouting,
                           .free = free_state};
