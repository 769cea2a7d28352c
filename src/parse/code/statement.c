#include "parse/code/statement.h"

#include "parse/code/call.h"

enum { MOST_TARGETS = 8 };

/* A list and the n, x and answer that are bound just after it are a case, if no call uses it. */
static void add_to_last_list(code_context *self, const term *name, const term *value)
{
    entry_id id = ledger_end(&self->ledger) - 1;
    entry *list = ledger_at(&self->ledger, id);
    if (!list || list->kind != ENTRY_LIST || list->is_settled || !list->is_bound ||
        list->is_commented != self->names.is_commented || name->line > list->last_line + NEARBY)
        return;
    key field = name->word.key;
    if (value->kind == TERM_INTEGER && field == KEY_N && !list->has_n) {
        list->has_n = true;
        list->n = value->integer;
    } else if (value->kind == TERM_INTEGER && field == KEY_X && !list->has_x) {
        list->has_x = true;
        list->x = value->integer;
        ledger_note_case(&self->ledger, id);
    } else if (value->kind == TERM_VERDICT && (is_answer_key(field) || name->word.is_expectation)) {
        ledger_claim(&self->ledger, id, value->verdict,
                     name->word.is_expectation ? CLAIM_ASSERTED : CLAIM_BESIDE, name->line);
        return;
    } else {
        return;
    }
    list->last_line = name->line;
}

static void bind(code_context *self, const term *name, const term *value)
{
    entry *list = value->kind == TERM_LIST ? ledger_at(&self->ledger, value->entry) : NULL;
    if (list) {
        list->is_bound = true;
        list->is_commented = self->names.is_commented;
        list->is_named_tree |= name->word.key == KEY_TREE;
    }
    if (value->kind == TERM_VERDICT)
        ledger_note_verdict(&self->ledger, name->line,
                            name->word.is_expectation ? ANY_DISTANCE : NEARBY);
    add_to_last_list(self, name, value);
    names_bind(&self->names, name->word.hash, value);
}

/* Binds the name among the types and keywords of a target. Assigning to a part of something, as in
 * root.left or list[2], makes the whole unknown. */
static void assign(code_context *self, terms target, const term *value)
{
    term *colon = find_symbol(target, CODE_COLON);
    if (colon > target.first && colon + 1 < target.end && colon[-1].kind == TERM_WORD &&
        !is_any_word(target.first, "if elif else while"))
        target.end = colon;
    if (count_of(target) > 2 && is_word(target.first, "var"))
        target.end = target.first + 2;
    if (count_of(target) == 0)
        return;
    const term *name = target.end - 1;
    if (name->kind == TERM_WORD || (name->kind == TERM_SUBSCRIPT && count_of(target) > 1))
        bind(self, name, value);
    else
        names_forget(&self->names, name->word.hash);
}

/* Takes the terms up to the next comma. */
static terms take_part(terms *rest)
{
    terms part = {rest->first, find_symbol(*rest, CODE_COMMA)};
    rest->first = part.end + (part.end < rest->end);
    return part;
}

/* a, b = 1, 2. All values are found before any name changes. */
static void assign_in_parallel(code_context *self, terms targets, terms sources)
{
    term values[MOST_TARGETS];
    size_t count = 0;
    size_t wanted = 0;
    for (terms rest = targets; rest.first < rest.end; wanted++)
        (void)take_part(&rest);
    while (sources.first < sources.end && count < MOST_TARGETS)
        values[count++] = evaluate(self, take_part(&sources));
    /* One value after commas is a type's, as in Map<A, B> name, or is taken apart. */
    for (size_t i = 0; i < wanted; i++)
        assign(self, take_part(&targets),
               count == wanted ? &values[i] : &(term){.kind = TERM_UNKNOWN});
}

static term *find_sign(terms part)
{
    term *sign = find_symbol(part, CODE_ASSIGN);
    bool is_pair = count_of(part) == 3 && part.first->kind == TERM_WORD &&
                   is_symbol_term(part.first + 1, CODE_COLON);
    return sign == part.end && is_pair ? part.first + 1 : sign;
}

static void run_bindings(code_context *self, terms run)
{
    term *first_sign = find_symbol(run, CODE_ASSIGN);
    if (first_sign < run.end && find_symbol(run, CODE_COMMA) < first_sign &&
        find_symbol((terms){first_sign + 1, run.end}, CODE_ASSIGN) == run.end) {
        assign_in_parallel(self, (terms){run.first, first_sign}, (terms){first_sign + 1, run.end});
        return;
    }
    while (run.first < run.end) {
        terms part = take_part(&run);
        term *sign = find_sign(part);
        if (sign == part.end)
            continue;
        term value = evaluate(self, (terms){sign + 1, part.end});
        const entry *newest = ledger_at(&self->ledger, ledger_end(&self->ledger) - 1);
        bool is_lead_in = sign->symbol == CODE_COLON && is_answer_key(part.first->word.key);
        if (is_lead_in && value.kind == TERM_VERDICT && newest && newest->kind != ENTRY_LIST)
            ledger_take_lone_verdict(&self->ledger, value.verdict, true, part.first->line);
        else
            assign(self, (terms){part.first, sign}, &value);
    }
}

/* assert VALUE, with any message after a comma or a colon. */
static void run_assertion(code_context *self, terms run)
{
    run.end = find_symbol(run, CODE_COMMA);
    run.end = find_symbol(run, CODE_COLON);
    term value = evaluate(self, run);
    if (value.kind == TERM_RESULT)
        claim_verdict(self, &value, ANSWER_TRUE, CLAIM_ASSERTED);
    note_blind_assertion(self, value.seen);
}

static void run_expression(code_context *self, terms run)
{
    term value = evaluate(self, run);
    const term *last = run.end - 1;
    const entry *before = ledger_at(&self->ledger, self->ledger.last_case);
    /* As a console prints a call's result. */
    bool is_echo = count_of(run) == 1 && last->kind == TERM_VERDICT && before &&
                   before->last_line + 1 == last->line;
    if (value.kind == TERM_RESULT && value.is_compared)
        claim_verdict(self, &value, ANSWER_TRUE, CLAIM_BESIDE);
    else if (is_echo)
        ledger_take_lone_verdict(&self->ledger, last->verdict, true, last->line);
    else if (last->kind == TERM_VERDICT && !is_word(run.first, "return"))
        ledger_note_verdict(&self->ledger, last->line, 1);
    else if (count_of(run) > 1 && last->kind == TERM_LIST && last->word.hash)
        bind(self, last, last); /* vector<int> name{1, 2, 3} */
    else if (count_of(run) > 1 || last->kind != TERM_WORD)
        names_forget(&self->names, run.first->word.hash); /* list.append(4) */
}

void run_statement(code_context *self, terms run)
{
    if (run.first == run.end)
        return;
    mentions seen = {0};
    term *keyword = NULL;
    for (term *each = run.first; each < run.end; each++) {
        bool is_target = each + 1 < run.end && is_symbol_term(each + 1, CODE_ASSIGN);
        if (!is_target)
            add_mentions(&seen, resolve(self, each).seen);
        if (!keyword && is_word(each, "assert"))
            keyword = each;
    }
    terms first_part = {run.first, find_symbol(run, CODE_COMMA)};
    terms rest = {run.first + 1, run.end};
    if (keyword)
        run_assertion(self, (terms){keyword + 1, run.end});
    else if (find_symbol(run, CODE_ASSIGN) < run.end || find_sign(first_part) < first_part.end)
        run_bindings(self, run);
    else if (count_of(rest) > 0 && run.first->kind == TERM_WORD &&
             run.first->word.asserts.shape != ASSERTS_NOTHING)
        (void)reduce_call(self, &(call){run.first, NULL, '(', rest}); /* without its brackets */
    else
        run_expression(self, run);
    settle_mentions(self, &seen);
}
