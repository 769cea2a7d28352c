#include "parse/code/call.h"

#include "parse/code/arguments.h"
#include "parse/code/cases.h"
#include "parse/code/lists.h"

static term unknown(void)
{
    return (term){.kind = TERM_UNKNOWN};
}

/* A call of one integer is a wrapper or a single node: Some(3), Node(3, nil, nil). */
static bool wraps_integer(const call *made)
{
    terms inside = made->inside;
    if (!made->callee || made->opener != '(' || count_of(inside) == 0 ||
        inside.first->kind != TERM_INTEGER)
        return false;
    for (const term *each = inside.first + 1; each < inside.end; each++)
        if (each->kind != TERM_NULL && !is_symbol_term(each, CODE_COMMA))
            return false;
    return made->callee->word.asserts.shape == ASSERTS_NOTHING && !made->callee->word.is_measure;
}

static term reduce_assertion(code_context *self, const call *made, const arguments *given)
{
    assertion asserts = made->callee->word.asserts;
    const term *receiver = made->receiver;
    bool has_subject =
        receiver && receiver->kind == TERM_RESULT && (receiver->is_subject || asserts.has_should);
    const term *result = has_subject ? receiver : only_argument(given, TERM_RESULT);
    const term *compared = only_argument(given, TERM_VERDICT);
    if (!compared && asserts.shape == ASSERTS_EQUAL)
        compared = only_argument(given, TERM_INTEGER);
    answer verdict = compared ? verdict_of(compared) : ANSWER_NONE;
    if (asserts.shape == ASSERTS_TRUE)
        verdict = compared ? ANSWER_NONE : ANSWER_TRUE;
    if (is_verdict(verdict) && asserts.is_negated)
        verdict = answer_of(verdict == ANSWER_FALSE);

    if (asserts.shape == ASSERTS_SHOWN) {
        if (result && result->is_compared)
            claim_verdict(self, result, ANSWER_TRUE, CLAIM_BESIDE);
    } else if (result && is_verdict(verdict)) {
        claim_verdict(self, result, verdict, CLAIM_ASSERTED);
    } else if (result && asserts.shape == ASSERTS_SUBJECT) {
        term subject = *result;
        subject.is_subject = true;
        return subject;
    } else if (is_verdict(verdict) && !given->seen.result && given->count == (compared != NULL) &&
               !(receiver && receiver->seen.result)) { /* a matcher, such as is(true) or Is.False */
        return (term){TERM_VERDICT, .verdict = verdict, .seen.has_verdict = true};
    }
    if (asserts.shape != ASSERTS_SHOWN && !has_subject)
        note_blind_assertion(self, given->seen);
    return unknown();
}

/* A literal, or a struct that only wraps. */
static term reduce_literal(code_context *self, const call *made, const arguments *given)
{
    const term *result = only_argument(given, TERM_RESULT);
    const term *verdict = only_argument(given, TERM_VERDICT);
    size_t values = given->count - count_arguments(given, TERM_STRING);
    if (result && verdict && values == 2 && !has_named_argument(given, TERM_VERDICT))
        claim_verdict(self, result, verdict->verdict, CLAIM_BESIDE);
    if (values > 1 && count_arguments(given, TERM_VERDICT) == values)
        ledger_note_verdict(&self->ledger, self->line, ANY_DISTANCE);
    if (values == 1 && verdict && made->opener != '[')
        return *verdict;
    if (values == 1 && !made->callee && (made->opener == '(' || (made->opener == '{' && result)))
        return result ? *result : given->count == 1 ? given->each[0].value : unknown();
    return unknown();
}

static term reduce_builder(const call *made, const arguments *given)
{
    if (made->callee->word.is_measure)
        return unknown();
    const term *receiver = made->receiver;
    if (receiver && receiver->kind == TERM_LIST)
        return made->opener && given->count == 0 ? *receiver : unknown();
    const term *list = only_argument(given, TERM_LIST);
    for (size_t i = 0; list && &given->each[i].value != list; i++)
        if (given->each[i].value.kind == TERM_INTEGER)
            return unknown();
    return list ? *list : unknown();
}

static term reduce_arguments(code_context *self, const call *made, const arguments *given)
{
    term value;
    if (reduce_case(self, made->callee, made->opener, given, &value))
        return value;
    if (made->callee && made->callee->word.asserts.shape != ASSERTS_NOTHING && made->opener != '{')
        return reduce_assertion(self, made, given);
    if (!made->callee || made->opener == '{') {
        value = reduce_literal(self, made, given);
        if (!made->callee || value.kind != TERM_UNKNOWN)
            return value;
    }
    return reduce_builder(made, given);
}

term reduce_call(code_context *self, const call *made)
{
    term value;
    if (wraps_integer(made))
        return (term){TERM_INTEGER, .is_wrapped = true, .integer = made->inside.first->integer,
                      .seen = made->receiver ? made->receiver->seen : (mentions){0}};
    bool is_group = made->opener == '(' && count_of(made->inside) == 1;
    bool is_computed = made->callee && made->callee->word.is_measure;
    if (!is_group && !is_computed && list_of_terms(self, made->inside, made->opener == '(', &value))
        return value;

    arguments given;
    read_arguments(self, made->inside, &given);
    value = reduce_arguments(self, made, &given);
    add_mentions(&value.seen, given.seen);
    value.seen.has_game |= made->callee && made->callee->word.is_game;
    if (made->receiver)
        add_mentions(&value.seen, made->receiver->seen);
    if (given.has_id && !value.seen.has_several)
        ledger_set_id(&self->ledger, value.seen.result, buffer_span(&self->id));
    settle_mentions(self, &value.seen);
    return value;
}
