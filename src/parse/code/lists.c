#include "parse/code/lists.h"

#include <inttypes.h>

#include "base/number.h"
#include "parse/array.h"
#include "parse/lookalike.h"

/* Short lists, and those like [0, 0, 0], are everywhere in code. */
static term enter_list(code_context *self, size_t start, const entries_survey *found, uint64_t line)
{
    entry made = {ENTRY_LIST, .is_prose = found->count < 3 || !found->has_distinct_labels,
                  .line = line, .last_line = self->line};
    return (term){TERM_LIST, .entry = ledger_add(&self->ledger, made, start)};
}

term list_of_text(code_context *self, span text, const entries_survey *found)
{
    buffer *to = &self->ledger.text;
    size_t start = to->length;
    text = span_trim(text);
    text.length -= span_end(text)[-1] == ','; /* which code allows */
    (void)buffer_append_text(to, "[");
    (void)buffer_append(to, text.at, text.length);
    (void)buffer_append_text(to, "]");
    return enter_list(self, start, found, self->line);
}

/* Calls of some integers and not others, as in Node(1, Node(2)), link nodes. */
static bool survey_terms(code_context *self, terms inside, bool is_call, entries_survey *found)
{
    const term *first = NULL;
    bool has_words = false;
    *found = (entries_survey){0};
    for (size_t i = 0; i < count_of(inside); i += 2, found->count++) {
        const term *each = inside.first + i;
        if (i + 1 < count_of(inside) && !is_symbol_term(each + 1, CODE_COMMA))
            return false;
        term_kind meaning = resolve(self, each).kind;
        if (each->kind == TERM_INTEGER) {
            first = first ? first : each;
            found->labels++;
            found->has_distinct_labels |= each->integer != first->integer;
            if (each->is_wrapped != first->is_wrapped)
                return false;
        } else if (meaning != TERM_NULL) {
            has_words = true;
            if (is_call || !first || each->kind != TERM_WORD ||
                (meaning != TERM_WORD && meaning != TERM_INTEGER))
                return false;
        }
    }
    return found->labels > 0 && (!has_words || found->has_distinct_labels);
}

bool list_of_terms(code_context *self, terms inside, bool is_call, term *list)
{
    entries_survey found;
    if (!survey_terms(self, inside, is_call, &found))
        return false;
    buffer *to = &self->ledger.text;
    size_t start = to->length;
    for (size_t i = 0; i < count_of(inside); i += 2) {
        const term *each = inside.first + i;
        (void)buffer_append_text(to, i == 0 ? "[" : ",");
        if (each->kind == TERM_INTEGER)
            (void)buffer_printf(to, "%" PRId64, each->integer);
        else if (resolve(self, each).kind == TERM_NULL)
            (void)buffer_append_text(to, "null");
        else /* an array may spell a missing child n, but in code that is a variable */
            (void)buffer_append_text(to, is_word(each, "n") ? "$n" : each->word.start);
    }
    (void)buffer_append_text(to, "]");
    *list = enter_list(self, start, &found, inside.first->line);
    return true;
}

static bool says_what_is_expected(span text)
{
    return (span_contains(text, "true") || span_contains(text, "false")) &&
           (span_contains(text, "expect") || span_contains(text, "should") ||
            span_contains(text, "want"));
}

static span without_brackets(span text)
{
    bool has_brackets = text.length >= 2 && closer_of(*text.at) == span_end(text)[-1];
    return has_brackets ? (span){text.at + 1, text.length - 2} : text;
}

/* The first list within a message, without its brackets. */
static span list_within(span text)
{
    const char *start = memchr(text.at, '[', text.length);
    const char *stop = start ? memchr(start, ']', (size_t)(span_end(text) - start)) : NULL;
    return stop ? span_between(start + 1, stop) : (span){text.at, 0};
}

term term_of_string(code_context *self, span inside, const null_spelling *null)
{
    term made = {TERM_STRING, .is_quoted = true};
    span text = span_trim(inside);
    entries_survey found;
    if (number_parse(text, &made.integer) == NUMBER_INTEGER) {
        made.kind = TERM_INTEGER;
    } else if ((made.verdict = answer_of_word(text)) != ANSWER_NONE) {
        made.kind = TERM_VERDICT;
    } else if (text.length > 0 && is_no_value(text)) {
        made.kind = TERM_NULL;
    } else if (survey_entries(without_brackets(text), null, &found) && found.labels > 0) {
        made = list_of_text(self, without_brackets(text), &found);
    } else if (seems_to_hold_case(text)) {
        size_t start = self->ledger.text.length;
        (void)buffer_append(&self->ledger.text, text.at, text.length);
        made.kind = TERM_RESULT;
        made.entry = made.seen.result =
            ledger_add(&self->ledger, (entry){ENTRY_TEXT, .line = self->line}, start);
    } else if (survey_entries(list_within(text), null, &found)) {
        (void)list_of_text(self, list_within(text), &found);
    }
    if (made.kind == TERM_STRING && says_what_is_expected(text))
        ledger_note_verdict(&self->ledger, self->line, NEARBY);
    return made;
}
