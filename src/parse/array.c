#include "parse/array.h"

#include "base/number.h"

static const char *entry_end(const char *at, const char *end)
{
    while (at < end && *at != ',' && (is_digit(*at) || blank_length(at, end) == 0))
        at++;
    return at;
}

bool starts_like_array(span text)
{
    text = span_trim(text);
    return text.length > 0 && (closer_of(*text.at) ||
                               is_entry(span_between(text.at, entry_end(text.at, span_end(text)))));
}

static bool blame(array_cause *cause, span culprit, const char *phrase)
{
    *cause = (array_cause){culprit, phrase};
    return false;
}

static bool strip_brackets(span *text, array_cause *cause)
{
    *text = span_trim(*text);
    if (text->length == 0)
        return true;
    char closer = closer_of(text->at[0]);
    char last = span_end(*text)[-1];
    if (!closer)
        return (last != ']' && last != '}') || blame(cause, *text, "has no opening bracket");
    if (last != closer)
        return blame(cause, *text, "does not end in its closing bracket");
    *text = (span){text->at + 1, text->length - 2};
    if (text->length > 0 && span_end(*text)[-1] == '\\') /* Markdown's \] */
        text->length--;
    return true;
}

static span unquoted(span entry)
{
    bool is_quoted = entry.length >= 2 && (entry.at[0] == '"' || entry.at[0] == '\'') &&
                     span_end(entry)[-1] == entry.at[0];
    return is_quoted ? (span){entry.at + 1, entry.length - 2} : entry;
}

static bool add_entry(span entry, const null_spelling *null, label_array *array, array_cause *cause)
{
    span word = unwrapped(unquoted(entry));
    int64_t label = 0;
    number_kind kind = number_parse(word, &label);
    if (kind == NUMBER_INTEGER)
        label_array_add(array, !null->is_integer || label != null->integer, label);
    else if (is_null_word(word) || (null->is_given && span_is(word, null->text)))
        label_array_add(array, false, 0);
    else if (kind == NUMBER_OTHER)
        return blame(cause, entry, "is not a signed 64-bit integer");
    else if (word.length == 0)
        return blame(cause, entry, "is an empty entry; write null for a missing child");
    else if (is_digit(*word.at) || memchr(word.at, ':', word.length))
        return blame(cause, entry, "is no entry of a list of integers and nulls, as in [1,null,2]");
    else
        return blame(cause, entry,
                     "is neither an integer nor null; if it means a missing child, name it with "
                     "--null");
    return true;
}

bool array_parse(span text, const null_spelling *null, arena *memory, label_array *array,
                 array_cause *cause)
{
    if (!strip_brackets(&text, cause))
        return false;
    bool entries_may_be_empty = null->is_given && null->text[0] == '\0';
    if (!label_array_start(array, (entries_may_be_empty ? text.length : text.length / 2) + 1,
                           memory))
        return false;
    if (text.length == 0)
        return true;

    /* Where commas split an array, a space alone is a lost comma or a label broken in two. */
    bool has_commas = memchr(text.at, ',', text.length) != NULL;
    const char *end = span_end(text);
    for (const char *at = skip_blanks(text.at, end); at < end || has_commas;) {
        span entry = span_between(at, entry_end(at, end));
        if (!add_entry(entry, null, array, cause))
            return false;
        at = skip_blanks(span_end(entry), end);
        if (at == end)
            break;
        if (has_commas && *at++ != ',')
            return blame(cause, span_between(entry.at, entry_end(at, end)), "lacks a comma");
        at = skip_blanks(at, end);
    }
    return true;
}

static bool is_missing_child(span word, const null_spelling *null)
{
    return is_no_value(word) || (is_null_word(word) && !span_equals(word, span_of("n"))) ||
           (null->is_given && span_is(word, null->text));
}

bool survey_entries(span text, const null_spelling *null, entries_survey *found)
{
    entries_survey so_far = {0};
    const char *end = span_end(text);
    int64_t first = 0;
    for (const char *at = text.at; at < end;) {
        if (*at == ',' || is_space(*at)) {
            at++;
            continue;
        }
        const char *start = at;
        uint64_t digits;
        const char *after_digits = at = read_digits(at, end, &digits);
        while (at < end && *at != ',' && !is_space(*at))
            at++;
        span word = span_between(start, at);
        int64_t label = (int64_t)digits;
        if (at == after_digits ||
            (!is_letter(*start) && number_parse(word, &label) != NUMBER_NONE)) {
            first = so_far.labels++ == 0 ? label : first;
            so_far.has_distinct_labels |= label != first;
        } else if (!is_missing_child(word, null)) {
            return false;
        }
        so_far.count++;
    }
    *found = so_far;
    return so_far.count > 0;
}
