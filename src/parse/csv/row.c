#include "parse/csv/row.h"

#include "parse/lines.h"

static const char *skip_padding(const csv_row *row, const char *at)
{
    while (at < row->end && *at != row->delimiter && !is_line_end(*at) &&
           blank_length(at, row->end) > 0)
        at += blank_length(at, row->end);
    return at;
}

static bool ends_cell(const csv_row *row, const char *at)
{
    return at == row->end || *at == row->delimiter || is_line_end(*at);
}

static const char *find_cell_end(const csv_row *row, const char *at)
{
    enum { SHORT_CELL = 8 }; /* not worth a call */
    for (int i = 0; i < SHORT_CELL; i++, at++)
        if (ends_cell(row, at))
            return at;
    return row->kernel->find_on_line(at, row->end, row->delimiter, row->delimiter);
}

static const char *read_quoted(csv_row *row, const char *start, csv_cell *cell)
{
    uint64_t line_ends_before = row->line_ends;
    const char *at = start;
    while ((at = row->kernel->find_on_line(at, row->end, '"', '"')) < row->end) {
        if (*at != '"') {
            at = skip_line_end(at, row->end);
            row->line_ends++;
        } else if (row->end - at > 1 && at[1] == '"') {
            at += 2;
            cell->escape = "\"\"";
        } else {
            break;
        }
    }
    cell->text = span_between(start, at);
    if (at == row->end) {
        row->quoting = CSV_QUOTE_OPEN;
        return at;
    }
    row->misplaced = at;
    at = skip_padding(row, at + 1);
    if (ends_cell(row, at))
        return at;
    row->quoting = row->line_ends > line_ends_before ? CSV_QUOTE_MISPLACED : CSV_TEXT_AFTER_QUOTE;
    return find_line_end(row->kernel, at, row->end);
}

static span without_markdown(span text)
{
    while (text.length >= 2 && is_one_of(*text.at, "`*\"") && span_end(text)[-1] == *text.at)
        text = span_trim((span){text.at + 1, text.length - 2});
    return span_starts_with(text, "\\[") ? span_between(text.at + 1, span_end(text)) : text;
}

/* People leave the quotes off an array, so its commas do not end the cell. */
static const char *read_unquoted(const csv_row *row, const char *start, csv_cell *cell)
{
    const char *at = start;
    if (row->end - at > 1 && (*at == '[' || *at == '{') && row->delimiter == ',') {
        const char *closer =
            row->kernel->find_on_line(at + 1, row->end, *at == '[' ? ']' : '}', *at);
        if (closer < row->end && !is_line_end(*closer) && *closer != *at)
            at = closer;
    }
    at = find_cell_end(row, at);
    while (row->dialect != CSV_PLAIN && at > start && at[-1] == '\\' && at < row->end &&
           *at == '|') {
        cell->escape = "\\|";
        at = find_cell_end(row, at + 1);
    }
    cell->text = span_trim(span_between(start, at));
    if (row->delimiter != '|')
        return at;
    cell->text = without_markdown(cell->text);
    return at + (row->dialect == CSV_WIKI && span_starts_with(span_between(at, row->end), "||"));
}

csv_dialect csv_dialect_of(span line, csv_dialect at_most)
{
    line = span_trim(line);
    if (!span_starts_with(line, "|"))
        return CSV_PLAIN;
    for (const char *at = line.at; at_most == CSV_WIKI && at < span_end(line); at++)
        if (*at == '|' && (++at == span_end(line) || *at != '|'))
            return CSV_MARKDOWN;
    return at_most;
}

bool csv_next_cell(csv_row *row, csv_cell *cell)
{
    if (row->is_done)
        return false;
    cell->escape = NULL;
    const char *at = skip_padding(row, row->at);
    cell->is_quoted = at < row->end && *at == '"' && row->dialect == CSV_PLAIN;
    at = cell->is_quoted ? read_quoted(row, at + 1, cell) : read_unquoted(row, at, cell);
    row->is_done = at == row->end || *at != row->delimiter;
    row->line_ends += row->is_done;
    row->at = row->is_done ? skip_line_end(at, row->end) : at + 1;
    return true;
}

size_t csv_skip_row(csv_row *row)
{
    size_t width = 0;
    for (csv_cell cell; csv_next_cell(row, &cell);)
        width++;
    return width;
}

span csv_cell_text(const csv_cell *cell, arena *memory)
{
    if (!cell->escape)
        return cell->text;
    char *text = arena_take(memory, cell->text.length, 1);
    if (!text)
        return (span){0};
    char *to = text;
    const char *end = span_end(cell->text);
    const char escape[] = {cell->escape[0], cell->escape[1]};
    for (const char *at = cell->text.at; at < end; at++) {
        at += *at == escape[0] && end - at > 1 && at[1] == escape[1];
        *to++ = *at;
    }
    return span_between(text, to);
}
