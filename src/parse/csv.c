#include "parse/csv.h"

#include "parse/array.h"
#include "parse/csv_row.h"
#include "parse/lines.h"

#define CAUSE_OPEN_QUOTE "a quote in this row is never closed" REST_IS_SKIPPED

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
    if (row.trouble != CSV_FINE)
        return false;
    /* Half a header counts if a row fits under it, or the table would be misread by position. */
    return column[KEY_INPUT] || (column[KEY_TREE] && column[KEY_X]) ||
           ((column[KEY_TREE] || column[KEY_X]) && header->width > 1 && fits_under(row, header));
}

bool csv_read_header(const kernel *with, span text, size_t least_width, csv_header *header)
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
    bool has_number; /* which a header does not */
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
    if (row->trouble == CSV_TEXT_AFTER_QUOTE)
        made.cause = "there is text after a closing quote; double each quote inside a quoted cell";
    else if (found->has_surplus)
        made.cause = "the row has more cells than the header; put quotes round a cell with commas";
    else if (self->header.repeated != KEY_OTHER)
        made.cause = key_given_twice(self->header.repeated);
    if (made.cause) {
        made.kind = RECORD_FAULT;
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
    if (found->has_number || !csv_read_header(with, text, self->header.width > 1 ? 2 : 1, &header))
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
    if (row.trouble == CSV_QUOTE_OPEN && view->ending != WINDOW_ENDS)
        return false;

    span text = span_between(start, row.at);
    if (row.trouble == CSV_QUOTE_OPEN || row.trouble == CSV_QUOTE_MISPLACED) {
        record_add_fault(out, self->line, TREECOLOR_STATUS_SYNTAX, CAUSE_OPEN_QUOTE);
        self->has_given_up = true;
    } else if (self->has_passed_header && !take_other_row(self, rules->kernel, text, &found, out)) {
        record made = record_of(self, &row, &found);
        if (text.length > rules->max_record && span_trim(text).length > rules->max_record)
            made = record_fault(self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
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
        record_add_fault(out, self->skipped_row_line, TREECOLOR_STATUS_SYNTAX, CAUSE_OPEN_QUOTE);
    else if (!self->is_skipping || view->ending == WINDOW_ENDS)
        record_add_fault(out, self->skipped_row_line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
}

uint64_t csv_cut(csv_cutter *self, const parse_rules *rules, const window *view, record_list *out)
{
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
