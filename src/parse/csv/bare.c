#include "parse/csv/bare.h"

#include "parse/array.h"
#include "parse/markup.h"

enum { LONGEST_MARKED_NAME = 256 };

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

/* The length of LaTeX's \text or \mathit, or the like. */
static size_t font_command_length(span text)
{
    bool is_command = span_starts_with(text, "\\text") || span_starts_with(text, "\\math");
    const char *brace = is_command ? memchr(text.at, '{', text.length) : NULL;
    return brace ? (size_t)(brace - text.at) : 0;
}

/* Beside a lone letter, a mark that has no partner is part of the name: n!, $x'$. */
static bool is_other_symbol(span name)
{
    bool is_raised = false;
    for (size_t i = 0; i < name.length; i++)
        is_raised ^= is_one_of(name.at[i], "'^");
    return is_raised || (is_letter(*name.at) && name.length > 1 && span_end(name)[-1] != ':');
}

span bare_name(span cell, folded_name *room)
{
    span text = without_style(cell);
    const char *end = span_end(text);
    room->length = 0;
    for (const char *at = text.at; at < end && text.length <= LONGEST_MARKED_NAME;) {
        size_t skipped = font_command_length(span_between(at, end));
        skipped = skipped > 0 ? skipped : markup_length(at, end);
        bool is_in_word = is_letter(*at) || is_digit(*at) || (unsigned char)*at >= 0x80;
        if (skipped == 0 && is_in_word && room->length < sizeof room->text)
            room->text[room->length++] = *at;
        at += skipped > 0 ? skipped : 1;
    }
    return (span){room->text, room->length == 1 && is_other_symbol(text) ? 0 : room->length};
}

span bare_value(span cell, key column, const own_names *names)
{
    if (cell.length == 0 || column == KEY_ID || is_input_key(column))
        return cell;
    span value = without_markup((span){cell.at, cell.length - (span_end(cell)[-1] == ',')});
    const char *end = span_end(value);
    span word = word_at(value.at, end);
    const char *sign = skip_markup(span_end(word), end);
    const char *after_sign = skip_sign(sign, end);
    if (after_sign > sign && key_role(key_named(names, word).key) == key_role(column))
        value = without_markup(span_between(after_sign, end));
    /* Without brackets, a mark at the end of a tree may spell a missing child. */
    bool is_safe =
        value.length > 0 && (column != KEY_TREE || closer_of(*value.at) || is_letter(*value.at));
    return is_safe ? value : cell;
}
