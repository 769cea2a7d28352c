#include "parse/code/reader.h"

#include "base/number.h"
#include "parse/code/lists.h"
#include "parse/code/statement.h"
#include "parse/values.h"

void code_start(code_reader *self)
{
    code_context *context = &self->context;
    ledger_start(&context->ledger);
    context->names.bindings.length = 0;
    context->case_callee = 0;
    for (size_t i = 0; i < COUNT_OF(self->stacks); i++)
        stack_clear(&self->stacks[i]);
    self->is_used = false;
}

static term term_of_word(const parse_rules *rules, span word)
{
    span last = last_name_part(word);
    term made = {TERM_WORD, .word = traits_of_word(word)};
    if (span_is(last, "true") || span_is(last, "false")) {
        made.kind = TERM_VERDICT;
        made.verdict = answer_of_word(last);
        made.seen.has_verdict = true;
    } else if ((word.length > 1 && is_null_word(word)) ||
               (rules->null.is_given && span_is(word, rules->null.text))) {
        made.kind = TERM_NULL;
    }
    return made;
}

static term term_of(code_context *context, const code_lexer *lexer, code_token token,
                    code_token next)
{
    const parse_rules *rules = lexer->rules;
    term made = {TERM_SYMBOL, .symbol = token.kind};

    switch (token.kind) {
    case CODE_WORD:
    case CODE_MEMBER:
        made = term_of_word(rules, token.text);
        if (token.kind == CODE_MEMBER && (made.kind != TERM_NULL || next.kind == CODE_OPEN))
            made = (term){TERM_MEMBER, .word = made.word};
        if (made.kind == TERM_MEMBER ||
            (next.kind >= CODE_WORD && next.kind <= CODE_OPEN && next.kind != CODE_MEMBER))
            made.word.asserts = assertion_named(token.text, token.kind == CODE_MEMBER);
        made.symbol = token.kind;
        made.character = (char)(token.text.length > 0 ? span_end(token.text)[-1] : '\0');
        return made;
    case CODE_INTEGER:
        made.kind = TERM_INTEGER;
        (void)number_parse(without_suffix(token.text), &made.integer);
        return made;
    case CODE_STRING:
        made = term_of_string(context, token.text, &rules->null);
        if (next.kind == CODE_COLON || next.kind == CODE_ARROW)
            made.word = traits_of_word(token.text);
        return made;
    case CODE_ENTRIES:
        made = list_of_text(context, token.text, &lexer->entries);
        made.symbol = CODE_ENTRIES;
        made.integer = (int64_t)lexer->entries.count;
        return made;
    default:
        made.character = *token.text.at;
        return made;
    }
}

static bool can_end_statement(code_token last)
{
    return last.kind <= CODE_STRING || last.kind == CODE_CLOSE || last.kind == CODE_SEMICOLON ||
           last.kind == CODE_COLON || (is_update(last) && span_end(last.text)[-1] != '=') ||
           (last.kind == CODE_OPERATOR && is_one_of(*last.text.at, ">?\"'`"));
}

static bool can_start_statement(code_token first)
{
    return (first.kind <= CODE_OPEN && first.kind != CODE_MEMBER) || first.kind == CODE_NOT ||
           is_update(first) || (first.kind == CODE_OPERATOR && !is_one_of(*first.text.at, "&|?<+"));
}

/* An id is the only string whose text a record needs. */
static void keep_id(code_context *context, const code_token recent[2], code_token value)
{
    if (exact_key(recent[0].text) == KEY_ID &&
        (recent[1].kind == CODE_COLON || recent[1].kind == CODE_ASSIGN)) {
        context->id.length = 0;
        (void)buffer_append(&context->id, value.text.at, value.text.length);
    }
}

/* Wherever it stands, as in `if (found) x++` or a loop's head, an update ends what is known. */
static void forget_updated(code_context *context, code_token before, code_token update,
                           code_token after)
{
    bool may_be_prefix = span_end(update.text)[-1] != '=';
    if (before.kind == CODE_WORD)
        names_forget(&context->names, traits_of_word(before.text).hash);
    if (may_be_prefix && after.kind == CODE_WORD)
        names_forget(&context->names, traits_of_word(after.text).hash);
}

static void use_stack(code_reader *self, bool is_commented)
{
    self->context.names.is_commented = is_commented;
}

static void close_stack(code_reader *self, bool is_commented)
{
    use_stack(self, is_commented);
    stack_close(&self->stacks[is_commented], &self->context);
}

/* So that a line of another kind sees what the code before it has bound and claimed. */
static void pause_stack(code_reader *self, bool is_commented)
{
    code_stack *stack = &self->stacks[is_commented];
    use_stack(self, is_commented);
    if (!stack->is_open && stack_is_in_block(stack))
        stack_end_statement(stack, &self->context);
}

static void start_line(code_reader *self, const code_line *line, code_token first)
{
    code_context *context = &self->context;
    code_stack *stack = &self->stacks[line->is_commented];
    if (line->is_commented)
        pause_stack(self, false);
    else
        close_stack(self, true);
    use_stack(self, line->is_commented);
    bool starts_statement = !stack->is_open && can_start_statement(first);
    if (starts_statement)
        stack_end_statement(stack, context);
    context->line = line->number;
    context->on_line = (mentions){0};
    if (starts_statement && first.kind != CODE_OPEN) {
        context->names.indent = line->indent;
        names_leave_functions(&context->names);
    } else if (stack_is_at_start(stack)) {
        context->names.indent = line->indent;
    }
}

span code_read_line(code_reader *self, const parse_rules *rules, const code_line *line,
                    record_list *out)
{
    code_context *context = &self->context;
    code_stack *stack = &self->stacks[line->is_commented];
    code_lexer lexer = code_lexer_of(rules, line->text);
    code_token recent[2] = {0};
    code_token token = code_next(&lexer);
    self->is_used = true;
    if (token.kind == CODE_END)
        return lexer.comment;

    start_line(self, line, token);
    for (code_token next; token.kind != CODE_END;
         recent[0] = recent[1], recent[1] = token, token = next) {
        next = code_next(&lexer);
        keep_id(context, recent, token);
        if (is_update(token))
            forget_updated(context, recent[1], token, next);
        term made = term_of(context, &lexer, token, next);
        made.is_glued = token.is_glued;
        made.line = line->number;
        stack_push(stack, context, &made, next);
        /* A comment on such a line may be about the comparison. */
        context->on_line.has_several |= token.kind >= CODE_EQUAL && token.kind <= CODE_NOT;
    }
    stack->is_open = !can_end_statement(recent[1]);
    stack->is_reading_names = false;
    if (is_too_long_to_hold(stack->terms.length, rules->max_record)) {
        (void)ledger_refuse(&context->ledger, line->number, CAUSE_TOO_LONG);
        stack_clear(stack);
    }
    ledger_retire(&context->ledger, false, out);
    return lexer.comment;
}

void code_take_comment(code_reader *self, answer verdict)
{
    code_context *context = &self->context;
    if (context->on_line.result && !context->on_line.has_several && is_verdict(verdict))
        ledger_claim(&context->ledger, context->on_line.result, verdict, CLAIM_COMMENTED,
                     context->line);
    else if (context->on_line.result)
        ledger_note_loose(&context->ledger, context->on_line.result, context->line);
    else
        ledger_note_verdict(&context->ledger, context->line, NEARBY);
}

static void pause_code(code_reader *self)
{
    pause_stack(self, false);
    pause_stack(self, true);
}

void code_take_verdict(code_reader *self, answer verdict, bool has_lead_in, uint64_t line)
{
    pause_code(self);
    if (is_verdict(verdict))
        ledger_take_lone_verdict(&self->context.ledger, verdict, has_lead_in, line);
    else
        ledger_note_verdict(&self->context.ledger, line, NEARBY);
}

void code_write_cases(code_reader *self, bool is_commented, record_list *out)
{
    close_stack(self, is_commented);
    pause_code(self);
    ledger_write_cases(&self->context.ledger, out);
}

void code_finish(code_reader *self, record_list *out)
{
    close_stack(self, true);
    close_stack(self, false);
    ledger_retire(&self->context.ledger, true, out);
}

bool code_is_at_rest(const code_reader *self)
{
    for (const code_stack *stack = self->stacks; stack < self->stacks + COUNT_OF(self->stacks);
         stack++)
        if (stack->is_open || stack->terms.length > 0 || stack->frames.length > 0)
            return false;
    return self->context.ledger.first_unwritten >= ledger_end(&self->context.ledger);
}

bool code_failed(const code_reader *self)
{
    const code_context *context = &self->context;
    return context->ledger.entries.failed || context->ledger.text.failed ||
           context->names.bindings.failed || context->id.failed || stack_failed(&self->stacks[0]) ||
           stack_failed(&self->stacks[1]);
}

void code_free(code_reader *self)
{
    ledger_free(&self->context.ledger);
    buffer_free(&self->context.names.bindings);
    buffer_free(&self->context.id);
    for (size_t i = 0; i < COUNT_OF(self->stacks); i++)
        stack_free(&self->stacks[i]);
}
