#include "parse/code/expression.h"

term resolve(code_context *self, const term *each)
{
    const term *bound = each->kind == TERM_WORD ? names_find(&self->names, each->word.hash) : NULL;
    if (!bound)
        return *each;
    term value = *bound;
    value.word = each->word;
    value.seen = (mentions){.result = value.kind == TERM_RESULT ? value.entry : 0,
                            .has_verdict = value.kind == TERM_VERDICT};
    if (value.kind == TERM_VERDICT && each->word.is_expectation)
        value.seen.expected = value.verdict;
    add_mentions(&self->on_line, (mentions){value.seen.result, .has_several = value.is_negated});
    return value;
}

static term unknown_of(code_context *self, terms run)
{
    term made = {.kind = TERM_UNKNOWN};
    for (const term *each = run.first; each < run.end; each++)
        add_mentions(&made.seen, resolve(self, each).seen);
    return made;
}

/* Whether `each` may stand before a value and leave it as it is: new, &, or part of a type. */
static bool is_prefix(code_context *self, const term *each, const term *last, term_kind value)
{
    bool is_reference = each->kind == TERM_SYMBOL && is_one_of(each->character, "&*");
    if (value == TERM_RESULT)
        return is_any_word(each, "new await try") || is_symbol_term(each, CODE_ARROW) ||
               each->character == '>';
    if (last->kind == TERM_WORD || value != TERM_LIST)
        return (value == TERM_LIST && is_reference) || is_any_word(each, "new mut ref");
    if (each->kind == TERM_SYMBOL)
        return is_one_of(each->character, "&*<>?.@");
    term_kind kind = resolve(self, each).kind;
    return (kind == TERM_WORD || kind == TERM_UNKNOWN || kind == TERM_SUBSCRIPT) &&
           !is_word(each, "else");
}

static term negated(term value)
{
    if (value.kind == TERM_VERDICT)
        value.verdict = answer_of(value.verdict == ANSWER_FALSE);
    else if (value.kind == TERM_RESULT)
        value.is_negated = !value.is_negated;
    else
        value = (term){TERM_UNKNOWN, .seen = value.seen};
    value.seen.expected = ANSWER_NONE;
    return value;
}

static term operand_of(code_context *self, terms run)
{
    bool is_negated = false;
    for (; run.first < run.end && is_symbol_term(run.first, CODE_NOT); run.first++)
        is_negated = !is_negated;
    for (term *each = run.first; each < run.end; each++)
        if (is_word(each, "as")) /* a cast */
            run.end = each;
    if (run.first == run.end || run.end[-1].kind == TERM_SYMBOL)
        return unknown_of(self, run);
    term value = resolve(self, run.end - 1);
    for (const term *each = run.first; each < run.end - 1; each++)
        if (!is_prefix(self, each, run.end - 1, value.kind))
            return unknown_of(self, run);
    return is_negated ? negated(value) : value;
}

answer verdict_of(const term *value)
{
    if (value->kind == TERM_INTEGER && (value->integer == 0 || value->integer == 1))
        return answer_of(value->integer == 1);
    return value->kind == TERM_VERDICT ? value->verdict : ANSWER_NONE;
}

static bool compares(const term *each)
{
    return is_symbol_term(each, CODE_EQUAL) || is_symbol_term(each, CODE_UNEQUAL) ||
           is_symbol_term(each, CODE_ARROW);
}

term evaluate(code_context *self, terms run)
{
    term *sign = run.first;
    while (sign < run.end && !compares(sign))
        sign++;
    if (sign == run.end)
        return operand_of(self, run);
    term sides[] = {operand_of(self, (terms){run.first, sign}),
                    operand_of(self, (terms){sign + 1, run.end})};
    size_t side = sides[1].kind == TERM_RESULT;
    term result = sides[side];
    answer verdict = verdict_of(&sides[!side]);
    if (result.kind != TERM_RESULT || verdict == ANSWER_NONE)
        return unknown_of(self, run);
    add_mentions(&result.seen, sides[!side].seen);
    result.seen.has_verdict = true;
    result.is_compared = sign->symbol != CODE_UNEQUAL;
    result.is_negated ^= (verdict == ANSWER_FALSE) != (sign->symbol == CODE_UNEQUAL);
    return result;
}

void claim_verdict(code_context *self, const term *result, answer verdict, claim_rank rank)
{
    ledger_claim(&self->ledger, result->entry,
                 answer_of((verdict == ANSWER_TRUE) != result->is_negated), rank, self->line);
}

void note_blind_assertion(code_context *self, mentions seen)
{
    if (!seen.result && (seen.has_game || seen.has_verdict))
        ledger_note_verdict(&self->ledger, self->line, NEARBY);
}

void settle_mentions(code_context *self, mentions *seen)
{
    if (!seen->result)
        return;
    if (is_verdict(seen->expected) && !seen->has_several)
        ledger_claim(&self->ledger, seen->result, seen->expected, CLAIM_BESIDE, self->line);
    else if (seen->has_verdict)
        ledger_note_loose(&self->ledger, seen->result, self->line);
    seen->has_verdict = false;
    seen->expected = ANSWER_NONE;
}
