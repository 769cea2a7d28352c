#include "parse/csv/bare.h"

#include "parse/array.h"
#include "parse/markup.h"

/* Textile starts a cell with its style: _. for a name, >. to align it, and so on. */
static span without_style(span text)
{
    size_t marks = 0;
    while (marks < text.length && is_one_of(text.at[marks], "_<>=^~"))
        marks++;
    span rest = {text.at + marks, text.length - marks};
    return marks > 0 && span_starts_with(rest, ". ") ? (span){rest.at + 2, rest.length - 2} : text;
}

static span without_outer_markup(span text)
{
    const char *end = span_end(text);
    const char *first = skip_markup(text.at, end);
    if (first == end || end[-1] == ']') /* which spares a walk through the tree */
        return span_between(first, end);
    const char *last = first;
    for (const char *at = first; at < end; at = skip_markup(last, end))
        last = at + 1;
    return span_between(first, last);
}

/* These are markup only in pairs: ~3~ is code, but ~3 is a guess. */
static size_t paired_mark_length(span text)
{
    if (text.length > 4 && span_starts_with(text, "{{") && memcmp(span_end(text) - 2, "}}", 2) == 0)
        return 2;
    return text.length > 2 && is_one_of(*text.at, "=~@") && span_end(text)[-1] == *text.at;
}

static span without_markup(span cell)
{
    span text = without_outer_markup(without_style(cell));
    size_t mark = paired_mark_length(text);
    return mark > 0 ? without_outer_markup((span){text.at + mark, text.length - 2 * mark}) : text;
}

span bare_name(span cell)
{
    span name = without_markup(cell);
    return name.length > 0 && name.at > cell.at ? name : cell; /* x' is not x */
}

span bare_value(span cell, key column, const own_names *names)
{
    if (cell.length == 0 || column == KEY_ID || is_input_key(column))
        return cell;
    span value = without_markup(cell);
    const char *end = span_end(value);
    span word = word_at(value.at, end);
    const char *sign = skip_markup(span_end(word), end);
    const char *after_sign = skip_sign(sign, end);
    if (after_sign > sign && key_named(names, word).key == column)
        value = without_markup(span_between(after_sign, end));
    /* Without brackets, a mark at the end of a tree may spell a missing child. */
    return value.length > 0 && (column != KEY_TREE || closer_of(*value.at)) ? value : cell;
}
