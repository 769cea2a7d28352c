#include "parse/code/arguments.h"

static argument argument_of(code_context *self, terms part)
{
    argument made = {0};
    bool is_symbol =
        count_of(part) > 3 && is_symbol_term(part.first, CODE_COLON); /* Ruby's :root */
    part.first += is_symbol;
    term *sign = part.first + 1;
    bool is_name =
        count_of(part) > 2 && (part.first->kind == TERM_WORD || part.first->kind == TERM_STRING);
    if (is_name && (is_symbol_term(sign, CODE_ASSIGN) || is_symbol_term(sign, CODE_COLON) ||
                    (is_symbol_term(sign, CODE_ARROW) && (part.first->is_quoted || is_symbol)))) {
        made = (argument){&part.first->word, .is_assigned = sign->symbol == CODE_ASSIGN};
        part.first += 2;
    }
    made.value = evaluate(self, part);
    if (made.name && (is_answer_key(made.name->key) || made.name->is_expectation) &&
        is_verdict(verdict_of(&made.value)))
        made.value.seen.expected = verdict_of(&made.value);

    return made;
}

void read_arguments(code_context *self, terms inside, arguments *given)
{
    given->count = 0;
    given->has_id = false;
    given->seen = (mentions){0};
    while (inside.first < inside.end) {
        term *comma = find_symbol(inside, CODE_COMMA);
        argument made = argument_of(self, (terms){inside.first, comma});
        add_mentions(&given->seen, made.value.seen);
        if (given->seen.has_verdict)
            ledger_note_loose(&self->ledger, given->seen.result, self->line);
        if (made.name && made.name->key == KEY_ID)
            given->has_id = made.value.kind == TERM_STRING || made.value.kind == TERM_INTEGER;
        else if (given->count < MOST_ARGUMENTS)
            given->each[given->count++] = made;
        inside.first = comma + (comma < inside.end);
    }
}

size_t count_arguments(const arguments *given, term_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < given->count; i++)
        count += given->each[i].value.kind == kind;
    return count;
}

const term *only_argument(const arguments *given, term_kind kind)
{
    for (size_t i = 0; i < given->count; i++)
        if (given->each[i].value.kind == kind)
            return count_arguments(given, kind) == 1 ? &given->each[i].value : NULL;
    return NULL;
}

bool has_named_argument(const arguments *given, term_kind kind)
{
    for (size_t i = 0; i < given->count; i++)
        if (given->each[i].value.kind == kind && given->each[i].name)
            return true;
    return false;
}
