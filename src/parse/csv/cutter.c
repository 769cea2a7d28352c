/* Cuts CSV into records, by the columns that its header names. */
#include "parse/array.h"
#include "parse/csv/row.h"
#include "parse/format.h"
#include "parse/keys.h"
#include "parse/lines.h"

#define CAUSE_OPEN_QUOTE "a quote in this row is never closed" REST_IS_SKIPPED

typedef struct csv_header {
    char delimiter;
    size_t width;
    size_t column[KEY_COUNT]; /* from 1; 0 if there is none */
    key repeated;             /* KEY_OTHER if no name is */
} csv_header;

typedef struct csv_cutter {
    csv_header header;
    uint64_t offset; /* of the next row */
    uint64_t line;
    uint64_t retry_at; /* an unfinished row is read again once the text reaches this offset */
    bool has_passed_header;
    bool has_given_up;
    bool is_skipping; /* a row that is too long to hold */
    bool is_in_quotes;
    uint64_t skipped_row_line;
} csv_cutter;

/* Whether the row is as wide as the header, and has an array in it. */
static bool fits_under(csv_row row, const csv_header *header)
{
    size_t width = 0;
    bool has_array = false;
    row.is_done = false;
    for (csv_cell cell; csv_next_cell(&row, &cell); width++)
        has_array |= span_starts_with(cell.text, "[");
    return has_array && width == header->width;
}

static bool read_header_with(csv_row row, csv_header *header)
{
    *header = (csv_header){.delimiter = row.delimiter, .repeated = KEY_OTHER};
    for (csv_cell cell; csv_next_cell(&row, &cell);) {
        key name = key_named(span_trim(cell.text));
        header->width++;
        if (name != KEY_OTHER && header->column[name])
            header->repeated = name;
        else if (name != KEY_OTHER)
            header->column[name] = header->width;
    }
    const size_t *column = header->column;
    if (row.quoting != CSV_FINE)
        return false;
    /* Half a header counts if a row fits under it, or the table would be misread by position. */
    return column[KEY_INPUT] || (column[KEY_TREE] && column[KEY_X]) ||
           ((column[KEY_TREE] || column[KEY_X]) && header->width > 1 && fits_under(row, header));
}

/* Reads the row that starts `text` as a header, with whichever delimiter makes it one. */
static bool read_header(const kernel *with, span text, size_t least_width, csv_header *header)
{
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        csv_row row = {
            .kernel = with, .delimiter = *delimiter, .at = text.at, .end = span_end(text)};
        if (read_header_with(row, header) && header->width >= least_width)
            return true;
    }
    return false;
}

typedef struct row_fields {
    span fields[KEY_COUNT];
    size_t filled; /* cells that are not blank */
    bool has_surplus;
    bool has_number; /* so it is no header */
} row_fields;

static void read_fields(const csv_header *header, csv_row *row, arena *memory, row_fields *found)
{
    csv_cell cell;
    for (size_t column = 1; csv_next_cell(row, &cell); column++) {
        if (cell.text.length == 0)
            continue;
        found->filled++;
        found->has_number |= is_digit(*cell.text.at);
        found->has_surplus |= column > header->width;
        for (int name = 0; name < KEY_COUNT; name++)
            if (header->column[name] == column)
                found->fields[name] = csv_cell_text(cell, memory);
    }
}

static record record_of(const csv_cutter *self, const csv_row *row, const row_fields *found)
{
    const span *fields = found->fields;
    bool is_text = !fields[KEY_TREE].at && fields[KEY_INPUT].at;
    record made = {.kind = is_text ? RECORD_TEXT : RECORD_ARRAY,
                   .body = fields[is_text ? KEY_INPUT : KEY_TREE],
                   .n = fields[KEY_N],
                   .x = fields[KEY_X],
                   .id = fields[KEY_ID],
                   .answer = choose_answer(fields),
                   .line = self->line};
    if (row->quoting == CSV_TEXT_AFTER_QUOTE)
        made.cause = "there is text after a closing quote; double each quote inside a quoted cell";
    else if (found->has_surplus)
        made.cause = "the row has more cells than the header; put quotes round a cell with commas";
    else if (self->header.repeated != KEY_OTHER)
        made.cause = key_given_twice(self->header.repeated);
    if (made.cause) {
        made.kind = RECORD_PROBLEM;
        made.status = TREECOLOR_STATUS_SYNTAX;
    }
    return made;
}

/* Takes a row that is no record: an empty one, a comment, or a header. A later header counts
 * too, since files get joined. */
static bool take_other_row(csv_cutter *self, const kernel *with, span text, const row_fields *found,
                           record_list *out)
{
    span tree = found->fields[KEY_TREE];
    if (found->filled == 0)
        return true;
    if (tree.length > 0 && (*tree.at == '[' || (*tree.at != '#' && starts_like_array(tree))))
        return false;
    bool is_error_cell = tree.length > 1 && tree.at[1] != ' ' && *tree.at == '#'; /* #NAME? */
    if (found->filled == 1 && is_comment_line(text) && !is_error_cell) {
        out->prose_lines++;
        return true;
    }
    csv_header header;
    if (found->has_number || !read_header(with, text, self->header.width > 1 ? 2 : 1, &header))
        return false;
    self->header = header;
    return true;
}

/* Returns false if the row goes on beyond the whole lines in view. */
static bool cut_row(csv_cutter *self, const parse_rules *rules, const window *view,
                    record_list *out)
{
    const char *start = window_at(view, self->offset);
    csv_row row = {.kernel = rules->kernel,
                   .delimiter = self->header.delimiter,
                   .at = start,
                   .end = view->lines_end};
    row_fields found = {0};
    read_fields(&self->header, &row, out->memory, &found);
    if (row.quoting == CSV_QUOTE_OPEN && view->ending != WINDOW_ENDS)
        return false;

    span text = span_between(start, row.at);
    if (row.quoting == CSV_QUOTE_OPEN || row.quoting == CSV_QUOTE_MISPLACED) {
        record_add_problem(out, self->line, TREECOLOR_STATUS_SYNTAX, CAUSE_OPEN_QUOTE);
        self->has_given_up = true;
    } else if (self->has_passed_header && !take_other_row(self, rules->kernel, text, &found, out)) {
        record made = record_of(self, &row, &found);
        if (text.length > rules->max_record && span_trim(text).length > rules->max_record)
            made = record_problem(self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        else if ((uintptr_t)made.body.at - (uintptr_t)start < text.length) /* not a copy */
            made.limit = view->end;
        record_add(out, &made);
    }
    self->has_passed_header = true;
    self->offset += text.length;
    self->line += row.line_ends;
    return true;
}

static void skip_long_row(csv_cutter *self, const kernel *with, const window *view,
                          record_list *out)
{
    const char *at = window_at(view, self->offset);
    while (self->is_skipping && (at = with->find_on_line(at, view->end, '"', '"')) < view->end) {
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
        record_add_problem(out, self->skipped_row_line, TREECOLOR_STATUS_SYNTAX, CAUSE_OPEN_QUOTE);
    else if (!self->is_skipping || view->ending == WINDOW_ENDS)
        record_add_problem(out, self->skipped_row_line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
}

static uint64_t cut(void *state, const parse_rules *rules, const window *view, record_list *out)
{
    csv_cutter *self = state;
    if (self->is_skipping)
        skip_long_row(self, rules->kernel, view, out);

    uint64_t end = window_offset(view, view->end);
    uint64_t lines_end = window_offset(view, view->lines_end);
    bool is_worth_trying = lines_end >= self->retry_at || view->ending != WINDOW_GOES_ON ||
                           is_too_long_to_hold(end - self->offset, rules->max_record);
    while (is_worth_trying && self->offset < lines_end && !self->has_given_up) {
        if (!cut_row(self, rules, view, out)) {
            /* Waiting for a quarter more each time keeps the rereading linear. */
            self->retry_at = lines_end + (lines_end - self->offset) / 4;
            break;
        }
    }
    if (self->has_given_up)
        return end;

    if (is_too_long_to_hold(end - self->offset, rules->max_record)) {
        self->is_skipping = true;
        self->is_in_quotes = false;
        self->skipped_row_line = self->line;
        self->retry_at = 0;
    }
    return self->offset;
}

/* One word is a header only if the user said that the file is CSV. */
static bool starts_with_header(const opening *file, span text, csv_header *header)
{
    return read_header(file->rules->kernel, text, file->rules->format == FORMAT_CSV ? 1 : 2,
                       header);
}

/* A header looks like a title, so each of those is tried. */
static bool detect(opening *file)
{
    data_start place = {.rest = file->text};
    do {
        if (starts_with_header(file, place.rest, &(csv_header){0})) {
            file->data = place;
            file->cause = NULL;
            return true;
        }
    } while (skip_title(file->rules->kernel, &place));
    if (file->rules->format == FORMAT_CSV && !file->cause && span_trim(file->text).length > 0)
        file->cause = "there is no CSV header; it needs the columns root and x, or input";
    return file->rules->format == FORMAT_CSV;
}

static void start_csv(void *state, const opening *file)
{
    csv_cutter *self = state;
    *self = (csv_cutter){.offset = opening_data_offset(file), .line = file->data.line};
    (void)starts_with_header(file, file->data.rest, &self->header);
}

static bool is_between_records(const void *state, uint64_t lines_end)
{
    const csv_cutter *self = state;
    return !self->is_skipping && self->offset >= lines_end;
}

static bool may_be_empty(const void *state)
{
    (void)state;
    return true; /* a header alone */
}

const format csv_format = {.kind = FORMAT_CSV,
                           .state_size = sizeof(csv_cutter),
                           .detect = detect,
                           .start = start_csv,
                           .cut = cut,
                           .is_between_records = is_between_records,
                           .may_be_empty = may_be_empty};
