#include "parse/csv/surroundings.h"

#include "parse/answer.h"
#include "parse/csv/bare.h"

bool is_answer_line(span line, const parse_rules *rules)
{
    return !span_contains(line, "=") &&
           answer_of_word(bare_value(span_trim(line), KEY_OUTPUT, &rules->names)) != ANSWER_NONE;
}

bool is_row_count(span line)
{
    line = span_trim(line);
    if (!span_starts_with(line, "("))
        return false;
    const char *at = line.at + 1;
    while (at < span_end(line) && is_digit(*at))
        at++;
    span rest = span_between(at, span_end(line));
    return span_is(rest, " row)") || span_is(rest, " rows)");
}

/* As in [1], 1, 1, where has_array finds no comma. */
static bool has_number_after_list(span line)
{
    const char *end = span_end(line);
    for (const char *at = line.at; (at = memchr(at, ']', (size_t)(end - at)));) {
        bool closes_label = at > line.at && is_digit(at[-1]);
        while (++at < end && is_one_of(*at, ",; \t"))
            ;
        if (closes_label && at < end && is_digit(*at))
            return true;
    }
    return false;
}

static bool has_case_or_answer(span line, const parse_rules *rules)
{
    return has_array(line) || span_contains(line, "=[") || span_contains(line, "= [") ||
           has_number_after_list(line) || is_answer_line(line, rules);
}

/* Whatever brackets a tree has, it has this. */
static bool has_digit_and_comma(span line)
{
    for (size_t i = 1; i < line.length; i++)
        if (line.at[i] == ',' && is_digit(line.at[i - 1]))
            return true;
    return false;
}

bool is_beside_table(span line, const csv_header *header, const parse_rules *rules,
                     bool follows_gap)
{
    if (is_table_rule(line))
        return true;
    if (has_case_or_answer(line, rules))
        return false;
    size_t width;
    bool may_hold_tree =
        csv_row_has_array(header, rules, line, &width) || has_digit_and_comma(line);
    bool is_no_row = (follows_gap && is_letter(*line.at)) || !csv_header_is_enough(header, rules);
    return width == 1 || (header->dialect != CSV_PLAIN && is_no_row && !may_hold_tree);
}

static bool is_in_plain_order(const csv_header *header)
{
    static const key order[] = {KEY_OTHER, KEY_TREE, KEY_N, KEY_X}; /* the first bar ends a cell */
    size_t width = COUNT_OF(order);
    for (size_t i = 0; i < width; i++)
        if (column_key(&header->map, i + 1) != order[i])
            return false;
    return header->last_column == width + is_answer_key(column_key(&header->map, width + 1));
}

bool is_table_in_text(span text, const csv_header *header, const parse_rules *rules)
{
    if (header->dialect == CSV_PLAIN || rules->names.given || !is_in_plain_order(header))
        return false;
    while (text.length > 0) {
        span line = take_line(rules->kernel, &text);
        if (!span_contains(line, "|") && has_case_or_answer(line, rules))
            return true;
    }
    return false;
}
