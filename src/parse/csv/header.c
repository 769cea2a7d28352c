#include "parse/csv/header.h"

#include "base/number.h"
#include "parse/array.h"
#include "parse/csv/bare.h"
#include "parse/lines.h"

static const char delimiters[] = ",;\t|";

bool csv_header_is_enough(const csv_header *self, const parse_rules *rules)
{
    const size_t *column = self->map.column;
    return column[KEY_INPUT] || (column[KEY_TREE] && (column[KEY_X] || rules->has_x));
}

bool is_table_rule(span line)
{
    line = span_trim(line);
    for (size_t i = 0; i < line.length; i++)
        if (!is_one_of(line.at[i], "|-=:+ >/#"))
            return false;
    return span_contains(line, "-") || span_contains(line, "==");
}

/* A bar at the start alone may follow a column without a name, as pandas writes its index. */
static csv_dialect dialect_between_bars(const kernel *with, span text)
{
    span line = span_trim(take_line(with, &text));
    bool is_framed =
        line.length > 0 && (span_end(line)[-1] == '|' || is_table_rule(take_line(with, &text)));
    return is_framed ? csv_dialect_of(line, CSV_WIKI) : CSV_PLAIN;
}

typedef struct candidate {
    csv_header header;
    span below;
    size_t names;    /* cells that are not blank */
    bool has_values; /* so it is no header, unless it is enough */
    bool is_marked;  /* the tree or input is named in markup, as a glossary would have it */
} candidate;

static bool read_candidate(const parse_rules *rules, span text, char delimiter, candidate *read)
{
    csv_dialect dialect = delimiter == '|' ? dialect_between_bars(rules->kernel, text) : CSV_PLAIN;
    *read = (candidate){.header = {delimiter, NO_COLUMNS, text, dialect, 0}};
    csv_row row = csv_header_row(&read->header, rules->kernel);
    int64_t value;
    bool is_in_call = false;
    bool is_code = false; /* as is f(a, root, x, b) */
    for (csv_cell cell; csv_next_cell(&row, &cell);) {
        span name = span_trim(cell.text);
        key_match match = key_named(&rules->names, name);
        if (match.key == KEY_OTHER && delimiter == '|') {
            folded_name room;
            match = (key_match){key_named(&rules->names, bare_name(name, &room)).key, true};
            read->is_marked |= match.key == KEY_TREE || is_input_key(match.key);
        }
        column_map_add(&read->header.map, match);
        read->header.last_column += !row.is_done || name.length > 0 || dialect == CSV_PLAIN;
        is_code |= is_in_call && match.key != KEY_OTHER;
        is_in_call = (is_in_call || span_contains(name, "(")) && !span_contains(name, ")") &&
                     !span_contains(name, "]");
        read->names += name.length > 0;
        read->has_values |= name.length > LONGEST_KEY || span_contains(name, "=") ||
                            span_contains(name, "[") || number_parse(name, &value) != NUMBER_NONE;
    }
    read->header.text = span_between(text.at, row.at);
    read->below = span_between(row.at, span_end(text));
    return row.quoting == CSV_FINE && !is_code;
}

static bool holds_array(const csv_cell *cell, const csv_row *row, const parse_rules *rules)
{
    span text = cell->text;
    entries_survey found;
    if (span_starts_with(text, "[") && span_end(text)[-1] == ']' &&
        survey_entries((span){text.at + 1, text.length - 2}, &rules->null, &found))
        return true;
    bool is_set_apart = cell->is_quoted || row->delimiter == '\t' || row->delimiter == '|';
    return ((is_set_apart || span_starts_with(text, "[")) && has_array(text)) ||
           (survey_entries(text, &rules->null, &found) && found.count > 2);
}

bool csv_row_has_array(const csv_header *self, const parse_rules *rules, span text, size_t *width)
{
    csv_row row = csv_row_under(self, rules->kernel, text);
    bool is_found = false;
    *width = 0;
    for (csv_cell cell; csv_next_cell(&row, &cell); ++*width)
        is_found |= holds_array(&cell, &row, rules);
    return is_found;
}

/* Whether the next row is as wide as the header, and has an array in it. */
static bool fits_under(const candidate *read, const parse_rules *rules)
{
    span below = read->below;
    for (span rest = below, line; rest.length > 0; below = rest)
        if (span_trim(line = take_line(rules->kernel, &rest)).length > 0 && !is_table_rule(line) &&
            !is_comment_line(line))
            break;
    size_t width;
    return csv_row_has_array(&read->header, rules, below, &width) &&
           width == read->header.map.width;
}

static bool names_tree_or_x(const candidate *read)
{
    return read->header.map.column[KEY_TREE] || read->header.map.column[KEY_X];
}

/* The text after the # that starts a header such as NumPy writes, or else all of it. */
static span without_hash(span text)
{
    bool has_hash = text.length > 1 && *text.at == '#' && !is_one_of(text.at[1], delimiters);
    return has_hash ? span_between(text.at + 1, span_end(text)) : text;
}

/* Such a row is no header, and trying each of its labels as a name takes longer than solving it. */
static bool opens_long_list(const kernel *with, span text)
{
    span line = take_line(with, &text);
    const char *end = span_end(line);
    for (const char *at = line.at; (at = memchr(at, '[', (size_t)(end - at)));)
        for (const char *first = ++at; at < end && (is_digit(*at) || is_one_of(*at, ", -nul"));
             at++)
            if (at - first > LONGEST_KEY)
                return true;
    return false;
}

bool csv_find_header(const parse_rules *rules, span text, size_t least_width, csv_header *found)
{
    if (opens_long_list(rules->kernel, text))
        return false;
    span bare = without_hash(text);
    bool is_found = false;
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        candidate read;
        if (!read_candidate(rules, bare, *delimiter, &read) || read.header.map.width < least_width)
            continue;
        if (csv_header_is_enough(&read.header, rules) &&
            ((bare.at == text.at && !read.is_marked) || fits_under(&read, rules))) {
            *found = read.header;
            return true;
        }
        if (!is_found && read.header.map.width > 1 &&
            (names_tree_or_x(&read) || (read.names > 1 && !read.has_values)) &&
            fits_under(&read, rules)) {
            *found = read.header;
            is_found = true;
        }
    }
    return is_found;
}

bool csv_find_later_header(const parse_rules *rules, span row, const csv_header *first,
                           bool follows_gap, csv_header *found)
{
    span bare = without_hash(row);
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        candidate read;
        if (read_candidate(rules, bare, *delimiter, &read) &&
            (read.header.map.width > 1 || first->map.width == 1) &&
            (bare.at == row.at || read.header.map.width == first->map.width) &&
            (csv_header_is_enough(&read.header, rules) ||
             ((names_tree_or_x(&read) ||
               (follows_gap && *delimiter == first->delimiter && !is_comment_line(row))) &&
              read.names > 1 && !read.has_values))) {
            *found = read.header;
            return true;
        }
    }
    return false;
}
