/* Scans a table into records, by the columns that its header names. row.h has the grammar. */
#include "parse/scanner.h"
#include "base/name_set.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/csv/header.h"
#include "parse/lines.h"

#define CAUSE_UNCLOSED \
    "a quote in this row is never closed; close it, or write a lone quote as \"\"\"\""

enum { MOST_VERDICT_COLUMNS = 64, MOST_LISTED_COLUMNS = 12 };

/* All that one row leaves for the next. */
typedef struct csv_resume {
    span header;
    char delimiter;
    bool is_markdown;
    bool follows_gap;        /* a blank line or prose */
    uint64_t named_verdicts; /* a bit for each column that the summary has been told of */
} csv_resume;

typedef struct csv_column {
    key key;
    uint8_t rank;
    bool is_wanted;
    span name; /* in the records' memory, once a row of this call has needed it */
} csv_column;

/* A row that is too long to hold, while it goes by. */
typedef struct long_row {
    bool is_open;
    bool is_in_quotes;
    bool is_within_line;
    uint64_t line;
} long_row;

typedef struct csv_scanner {
    const parse_rules *rules;
    uint64_t offset; /* of the next row */
    uint64_t line;
    uint64_t retry_at; /* an unfinished row is read again once the text reaches this offset */
    bool follows_gap;
    uint64_t named_verdicts;
    long_row skipped;

    csv_header header; /* its text lies in `header_text` */
    buffer header_text;
    buffer columns; /* a csv_column for each */
    size_t wanted;  /* of those */
    bool has_names;
    uint16_t roles; /* as in a record_origin */
    buffer refusal; /* the cause for each row, if none can be read under this header */
} csv_scanner;

static void describe_lack(csv_scanner *self)
{
    bool has_tree = self->header.table.map.column[KEY_TREE];
    buffer_printf(&self->refusal, "the table has no column for %s, only",
                  has_tree ? "x" : "the tree");
    csv_row row = csv_row_of(&self->header.table, self->header.text);
    size_t listed = 0;
    for (csv_cell cell; csv_next_cell(&row, &cell);)
        if (cell.text.length > 0 && listed++ < MOST_LISTED_COLUMNS)
            buffer_printf(&self->refusal, "%s '%s'", listed > 1 ? "," : "",
                          excerpt_of(cell.text).text);
    buffer_printf(&self->refusal, "%s; say which is which with --field %s",
                  listed > MOST_LISTED_COLUMNS ? " and more" : "",
                  has_tree ? "x=NAME, or use --x LABEL" : "tree=NAME,x=NAME or --field input=NAME");
}

static bool has_failed(const csv_scanner *self)
{
    return self->header_text.failed || self->columns.failed || self->refusal.failed;
}

/* Copies the text. */
static void set_header(csv_scanner *self, span text, char delimiter)
{
    const csv_header *header = &self->header;
    self->header_text.length = self->columns.length = self->refusal.length = 0;
    self->named_verdicts = 0;
    (void)buffer_append(&self->header_text, text.at, text.length);
    self->header = csv_header_of(self->rules, buffer_span(&self->header_text), delimiter);
    self->wanted = self->roles = 0;
    self->has_names = false;
    const column_map *map = &header->table.map;
    csv_row row = csv_row_of(&header->table, header->text);
    for (csv_cell cell; csv_next_cell(&row, &cell);) {
        key_match match = key_named(&self->rules->names, span_trim(cell.text));
        key first = column_key(map, row.width);
        /* Under another of its role's names, it serves the rows in which the first is blank. */
        bool is_spare =
            match.key != KEY_OTHER && !are_of_one_name(match.rank, map->rank[match.key]);
        csv_column column = {is_spare ? match.key : first, match.rank,
                             .is_wanted = field_is_wanted(self->rules, span_trim(cell.text))};
        self->wanted += column.is_wanted;
        self->roles |= (uint16_t)(column.key == KEY_OTHER ? 0 : 1U << column.key);
        (void)buffer_append(&self->columns, &column, sizeof column);
    }
    if (header->markup.at)
        buffer_printf(&self->refusal,
                      "the header has '%s', and such markup is not read; write plain names between "
                      "single bars, or save the table as CSV",
                      excerpt_of(header->markup).text);
    else if (!csv_header_is_enough(header))
        describe_lack(self);
}

/* The header may change, or be freed, while its rows are still in use. */
static void copy_names(csv_scanner *self, arena *memory)
{
    csv_column *column = (csv_column *)self->columns.bytes;
    csv_row row = csv_row_of(&self->header.table, self->header.text);
    for (csv_cell cell; !self->columns.failed && csv_next_cell(&row, &cell); column++)
        if (column->is_wanted)
            column->name = arena_copy(memory, csv_cell_text(&cell, memory));
    self->has_names = true;
}

typedef struct row_fields {
    span fields[KEY_COUNT];
    uint8_t ranks[KEY_COUNT];
    field_list *wanted;
    size_t filled;     /* cells that are not blank */
    uint64_t verdicts; /* a bit for each unknown column that has true or false */
    uint64_t digits;   /* those of them that have 1 or 0 */
    bool has_surplus;
    bool has_number;
} row_fields;

static void note_verdict(const csv_row *row, span cell, row_fields *found)
{
    folded_name room;
    if (row->table->delimiter == '|' && !is_letter(*cell.at) && !is_digit(*cell.at))
        cell = csv_words_of(cell, &room);
    if (row->width <= MOST_VERDICT_COLUMNS && is_verdict_like(cell)) {
        found->verdicts |= UINT64_C(1) << (row->width - 1);
        found->digits |= (uint64_t)(cell.length == 1) << (row->width - 1);
    }
}

static void read_fields(const csv_scanner *self, csv_row *row, arena *memory, row_fields *found)
{
    static const csv_column surplus = {.key = KEY_OTHER};
    const csv_column *columns = (const csv_column *)self->columns.bytes;
    size_t width = self->columns.length / sizeof *columns;
    for (csv_cell cell; !row->is_done && csv_next_cell(row, &cell);) {
        const csv_column *column = row->width <= width ? &columns[row->width - 1] : &surplus;
        bool is_read = column->key != KEY_OTHER;
        span text = is_read || column->is_wanted ? csv_cell_text(&cell, memory) : cell.text;
        /* The bars round a row make cells that have neither. */
        if (column->is_wanted && found->wanted && (column->name.length > 0 || text.length > 0))
            found->wanted->of[found->wanted->count++] = (record_field){
                column->name,
                {text, false},
                .is_read = text.length == 0 && is_read && column->key <= KEY_EXPECTED};
        if (cell.text.length == 0)
            continue;
        found->filled++;
        found->has_number |= is_digit(*cell.text.at);
        found->has_surplus |= row->width > self->header.last_column;
        if (!is_read) {
            note_verdict(row, cell.text, found);
        } else if (!found->fields[column->key].at || column->rank < found->ranks[column->key]) {
            found->fields[column->key] = text;
            found->ranks[column->key] = column->rank;
        }
    }
}

static void mark_read(field_list *cells, const record *made)
{
    const span parts[] = {made->body, made->n, made->x, made->id, made->answer};
    for (record_field *each = cells->of; each < cells->of + cells->count; each++)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            each->is_read |= each->value.text.at == parts[i].at;
}

static void name_verdicts(csv_scanner *self, const row_fields *found, record_list *out)
{
    uint64_t columns = found->verdicts;
    uint64_t digits = found->digits;
    self->named_verdicts |= columns;
    csv_row row = csv_row_of(&self->header.table, self->header.text);
    for (csv_cell cell; columns > 0 && csv_next_cell(&row, &cell); columns >>= 1, digits >>= 1)
        if (columns & 1 && (!(digits & 1) || is_named_like_answer(cell.text)))
            name_set_add(out->unread, cell.text);
}

/* Rows may leave out their last cells. But if one stops at x, and a label starts as x does, it may
 * have been cut there. */
static bool may_be_cut_in_x(const csv_row *row, const row_fields *found)
{
    const column_map *map = &row->table->map;
    span x = found->fields[KEY_X];
    span tree = found->fields[KEY_TREE];
    if (row->width >= map->width || row->width != map->column[KEY_X] || x.length == 0)
        return false;
    for (size_t at = 0; at + x.length < tree.length; at++)
        if ((at == 0 || !is_digit(tree.at[at - 1])) && is_digit(tree.at[at + x.length]) &&
            span_equals((span){tree.at + at, x.length}, x))
            return true;
    return false;
}

/* Why the row's cells cannot be trusted, or NULL. */
static const char *syntax_cause(const csv_row *row, span text, const row_fields *found)
{
    const csv_table *table = row->table;
    if (row->quoting == CSV_TEXT_AFTER_QUOTE)
        return "there is text after a closing quote; double each quote inside a quoted cell";
    if (row->width == 1 && table->delimiter == '|' && csv_is_answer_line(table->rules, text))
        return "this answer stands outside the table; give it a column";
    if (found->has_surplus)
        return "the row has more cells than the header; put quotes round a cell with commas";
    if (may_be_cut_in_x(row, found))
        return "the row stops early, so its x may have lost a digit; end it with a delimiter";
    return table->map.repeated == KEY_OTHER ? NULL : key_given_twice(table->map.repeated);
}

/* The record is filled in where it lies: copying it is a large share of cutting a short row. */
static void add_row(csv_scanner *self, const window *view, const csv_row *row,
                    const row_fields *found, record_list *out)
{
    record *made = record_start(out, RECORD_ARRAY, self->line);
    if (!made)
        return;
    span text = span_between(window_at(view, self->offset), row->at);
    const char *cause = syntax_cause(row, text, found);
    record_set_fields(made, found->fields);
    made->origin = (record_origin){text, found->wanted, self->roles, false};
    if (found->wanted)
        mark_read(found->wanted, made);
    if (text.length > self->rules->max_record && span_trim(text).length > self->rules->max_record)
        *made = record_problem(self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    else if (self->refusal.length > 0)
        record_spoil(
            made, self->header.markup.at ? TREECOLOR_STATUS_SYNTAX : TREECOLOR_STATUS_MISSING_FIELD,
            arena_copy(out->memory, buffer_span(&self->refusal)).at);
    else if (cause)
        record_spoil(made, TREECOLOR_STATUS_SYNTAX, cause);
    else if ((uintptr_t)made->body.at - (uintptr_t)text.at < text.length) /* not a copy */
        made->limit = view->end;
    if ((found->verdicts & ~self->named_verdicts) && !made->answer.at)
        name_verdicts(self, found, out);
}

/* Such a row is neither a header nor prose, and trying that would take longer than solving it. */
static bool is_plainly_case(const csv_row *row, const row_fields *found)
{
    span tree = found->fields[KEY_TREE];
    span x = found->fields[KEY_X];
    if (tree.length == 0)
        return row->width > 1 && span_contains(found->fields[KEY_INPUT], "[");
    return (x.length > 0 && is_digit(*x.at) && (*tree.at == '[' || is_digit(*tree.at))) ||
           csv_is_tree(row->table, tree, 2);
}

/* A row such as `2,tree,x` may as well be a bad case, which must not vanish. It is a header if it
 * repeats the last one, or if the rows below it would otherwise be misread. */
static bool outweighs_values(const csv_header *later, const csv_header *last)
{
    bool moves_column = later->table.delimiter != last->table.delimiter;
    for (size_t name = 0; name < KEY_COUNT; name++)
        moves_column |= later->table.map.column[name] &&
                        later->table.map.column[name] != last->table.map.column[name];
    return moves_column || span_equals(span_trim(later->text), span_trim(last->text));
}

static bool is_prose(const csv_scanner *self, const csv_row *row, span text,
                     const row_fields *found, bool follows_gap)
{
    const csv_table *table = row->table;
    span tree = found->fields[KEY_TREE];
    bool is_error_cell = tree.length > 1 && *tree.at == '#' && tree.at[1] != ' '; /* #NAME? */
    if (found->filled == 1 && is_comment_line(text) && (!is_error_cell || table->is_markdown))
        return true;
    bool is_outside = row->width == 1
                          ? table->delimiter == '|'
                          : table->is_markdown && (self->refusal.length > 0 ||
                                                   (follows_gap && *span_trim(text).at != '|'));
    return is_outside && !csv_is_tree(table, tree, 1) && !csv_holds_case(table, text) &&
           !csv_is_answer_line(self->rules, text);
}

/* Takes a row that is no record: an empty one, a line of dashes, a header, a comment or prose. */
static bool take_other_row(csv_scanner *self, const csv_row *row, span text,
                           const row_fields *found, record_list *out)
{
    csv_table *table = &self->header.table;
    bool follows_gap = self->follows_gap;
    self->follows_gap = found->filled == 0 && row->quoting == CSV_FINE;
    if (self->follows_gap || row->quoting != CSV_FINE || is_plainly_case(row, found))
        return self->follows_gap;
    if (table->delimiter == '|' && csv_is_delimiter_row(text)) {
        table->is_markdown |= row->width > 1;
        out->prose_lines++;
        return true;
    }

    csv_header later;
    if (csv_find_later_header(&self->header, text, follows_gap, &later) &&
        (!found->has_number || (follows_gap && later.table.is_markdown) ||
         (csv_header_is_enough(&later) && outweighs_values(&later, &self->header)))) {
        /* A document may have tables of other things. A row as wide as the cases may be a bad one,
         * so it gets a row even as a header. */
        bool is_aside = follows_gap && (table->is_markdown || later.table.is_markdown) &&
                        (self->refusal.length > 0 || row->width != table->map.width);
        set_header(self, later.text, later.table.delimiter);
        return self->refusal.length == 0 || is_aside;
    }
    self->follows_gap = is_prose(self, row, text, found, follows_gap);
    out->prose_lines += self->follows_gap;
    return self->follows_gap;
}

/* Returns false if the row goes on beyond the whole lines in view. */
static bool scan_row(csv_scanner *self, const window *view, record_list *out)
{
    const char *start = window_at(view, self->offset);
    csv_row row = csv_row_of(&self->header.table, span_between(start, view->lines_end));
    row_fields found = {.wanted =
                            self->wanted ? field_list_new(self->wanted, NULL, out->memory) : NULL};
    if (self->wanted && !self->has_names)
        copy_names(self, out->memory);
    read_fields(self, &row, out->memory, &found);
    if (row.quoting == CSV_STILL_OPEN && view->ending != WINDOW_ENDS)
        return false;
    span text = span_between(start, row.at);
    if (row.quoting == CSV_UNCLOSED || row.quoting == CSV_STILL_OPEN) {
        record_add_problem(out, self->line, TREECOLOR_STATUS_SYNTAX, CAUSE_UNCLOSED);
        record_set_source(out, text);
        self->follows_gap = false;
    } else if (!take_other_row(self, &row, text, &found, out)) {
        add_row(self, view, &row, &found, out);
    }
    self->offset += text.length;
    self->line += row.line_ends;
    return true;
}

/* The row ends at a line end outside quotes, or before a line that no quoted cell may hold. */
static void skip_long_row(csv_scanner *self, const window *view, record_list *out)
{
    long_row *row = &self->skipped;
    const char *at = window_at(view, self->offset);
    while (row->is_open && at < view->end &&
           (row->is_within_line || at < view->lines_end ||
            window_has_endless_line(view, self->rules->max_record))) {
        span part = span_between(at, find_line_end(self->rules->kernel, at, view->end));
        if (row->is_in_quotes && !row->is_within_line && at < view->lines_end &&
            csv_line_breaks_quote(&self->header.table, part)) {
            row->is_open = false;
            break;
        }
        for (; (at = memchr(at, '"', (size_t)(span_end(part) - at))); at++)
            row->is_in_quotes = !row->is_in_quotes && !self->header.table.is_markdown;
        row->is_within_line = span_end(part) == view->end;
        row->is_open = row->is_within_line || row->is_in_quotes;
        self->line += !row->is_within_line;
        at = skip_line_end(span_end(part), view->end);
    }
    self->offset = window_offset(view, at);
    if (!row->is_open || view->ending == WINDOW_ENDS)
        record_add_problem(out, row->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
}

static uint64_t scan(void *state, const window *view, record_list *out)
{
    csv_scanner *self = state;
    uint64_t end = window_offset(view, view->end);
    self->has_names = false;
    if (end < self->offset) /* the header is still going by */
        return end;
    if (self->skipped.is_open)
        skip_long_row(self, view, out);
    if (self->skipped.is_open)
        return self->offset;

    uint64_t lines_end = window_offset(view, view->lines_end);
    bool is_worth_trying = lines_end >= self->retry_at || view->ending != WINDOW_GOES_ON ||
                           is_too_long_to_hold(end - self->offset, self->rules->max_record);
    while (is_worth_trying && self->offset < lines_end) {
        if (!scan_row(self, view, out)) {
            /* Waiting for a quarter more each time keeps the rereading linear. */
            self->retry_at = lines_end + (lines_end - self->offset) / 4;
            break;
        }
    }
    out->records.failed |= has_failed(self);

    if (is_too_long_to_hold(end - self->offset, self->rules->max_record)) {
        self->skipped = (long_row){.is_open = true, .line = self->line};
        self->follows_gap = false;
        self->retry_at = 0;
    }
    return self->offset;
}

/* Forgets the file before. */
static void start_at(csv_scanner *self, const parse_rules *rules, uint64_t offset, uint64_t line)
{
    *self = (csv_scanner){.rules = rules,
                          .offset = offset,
                          .line = line,
                          .header_text = self->header_text,
                          .columns = self->columns,
                          .refusal = self->refusal};
}

static bool open_csv(void *state, file_head *file)
{
    const parse_rules *rules = file->rules;
    data_start place = {.rest = file->text};
    csv_header header;
    if (csv_find_header(file, &place, &header)) {
        file->data = place;
        file->cause = NULL;
        (void)record_start(file->out, RECORD_PREAMBLE, place.line);
    } else if (rules->format == FORMAT_CSV) {
        header = csv_header_of(rules, (span){file->data.rest.at, 0}, ',');
        if (!file->cause && span_trim(file->text).length > 0)
            file->cause = "there is no CSV header; it needs the columns root and x, or input, or "
                          "those that --field names";
    } else {
        return false;
    }
    start_at(state, rules, (uint64_t)(span_end(header.text) - file->first_byte),
             file->data.line + count_line_ends(rules->kernel, header.text));
    set_header(state, header.text, header.table.delimiter);
    return true;
}

static void free_state(void *state)
{
    csv_scanner *self = state;
    buffer_free(&self->header_text);
    buffer_free(&self->columns);
    buffer_free(&self->refusal);
}

static csv_resume resume_state(const csv_scanner *self)
{
    const csv_table *table = &self->header.table;
    return (csv_resume){self->header.text, table->delimiter, table->is_markdown, self->follows_gap,
                        self->named_verdicts};
}

static bool are_equal(csv_resume a, csv_resume b)
{
    return span_equals(a.header, b.header) && a.delimiter == b.delimiter &&
           a.is_markdown == b.is_markdown && a.follows_gap == b.follows_gap &&
           a.named_verdicts == b.named_verdicts;
}

static void resume(csv_scanner *self, csv_resume from)
{
    set_header(self, from.header, from.delimiter);
    self->header.table.is_markdown = from.is_markdown;
    self->follows_gap = from.follows_gap;
    self->named_verdicts = from.named_verdicts;
}

static bool resume_like(void *state, const void *other, uint64_t offset)
{
    const csv_scanner *from = other;
    csv_resume guess = resume_state(from);
    guess.follows_gap = false; /* a segment starts after a row */
    start_at(state, from->rules, offset, 0);
    resume(state, guess);
    return !has_failed(state);
}

/* A line may end inside a quoted cell, so this looks for a row of the right width. */
static const char *guess_boundary(const void *resume_from, span piece)
{
    enum { MOST_LINES_TRIED = 64 };
    const csv_table *table = &((const csv_scanner *)resume_from)->header.table;
    const char *last = after_last_line_feed(piece);
    const char *start = last;
    for (int tried = 0;
         start && tried < MOST_LINES_TRIED && (start = line_start_before(piece, start)); tried++) {
        csv_row row = csv_row_of(table, span_between(start, last));
        for (csv_cell cell; csv_next_cell(&row, &cell);)
            ;
        if (row.width == table->map.width && row.quoting == CSV_FINE && row.at[-1] == '\n')
            return row.at;
    }
    return last;
}

static bool commit(void *state, const commit_request *given, uint64_t *first_line)
{
    csv_scanner *self = state;
    const csv_scanner *ahead = given->ahead;
    if (self->offset != given->start || self->skipped.is_open || ahead->skipped.is_open ||
        !are_equal(resume_state(self), resume_state(given->resume_from)))
        return false;
    if (!are_equal(resume_state(self), resume_state(ahead)))
        resume(self, resume_state(ahead));
    *first_line = self->line;
    self->line += ahead->line;
    self->offset = ahead->offset;
    self->retry_at = ahead->retry_at;
    return true;
}

const speculation_methods csv_speculation = {resume_like, commit, .guess_boundary = guess_boundary};

const format csv_format = {.kind = FORMAT_CSV,
                           .state_size = sizeof(csv_scanner),
                           .open = open_csv,
                           .scan = scan,
                           .speculation = &csv_speculation,
                           .free = free_state};
