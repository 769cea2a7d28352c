#include "parse/code/stack.h"

#include "parse/array.h"
#include "parse/code/arguments.h"
#include "parse/code/call.h"
#include "parse/code/statement.h"

enum { DEEPEST = 256 };

typedef struct frame {
    size_t start; /* the index of its first term */
    char opener;
    bool is_glued;
    bool is_block;
} frame;

static size_t height_of(const code_stack *self)
{
    return self->terms.length / sizeof(term);
}

static frame *innermost(const code_stack *self)
{
    return self->frames.length > 0 ? (frame *)(self->frames.bytes + self->frames.length) - 1 : NULL;
}

/* The terms of the innermost frame, or of the statement outside all brackets. */
static terms top_terms(const code_stack *self)
{
    if (!self->terms.bytes)
        return (terms){0};
    term *first = (term *)self->terms.bytes;
    return (terms){first + (innermost(self) ? innermost(self)->start : 0), first + height_of(self)};
}

static void drop_from(code_stack *self, const term *first)
{
    self->terms.length = first ? (size_t)((const char *)first - self->terms.bytes) : 0;
}

static void push(code_stack *self, term made)
{
    (void)buffer_append(&self->terms, &made, sizeof made);
}

void stack_end_statement(code_stack *self, code_context *context)
{
    self->is_unpacking = self->is_reading_names = false;
    run_statement(context, top_terms(self));
    drop_from(self, top_terms(self).first);
    if (innermost(self))
        innermost(self)->is_block = true;
}

/* Whether brackets hold a function's parameters. `before` is the statement up to them. */
static bool is_definition(terms before, terms inside, code_token next)
{
    bool has_only_names = true;
    bool has_type = false;
    for (const term *each = inside.first; each < inside.end; each++) {
        bool is_default = each > inside.first && is_symbol_term(each - 1, CODE_ASSIGN);
        if ((each->kind == TERM_LIST || each->kind == TERM_INTEGER || each->seen.result) &&
            !is_default)
            return false;
        has_type |= each + 1 < inside.end && each[1].kind == TERM_WORD &&
                    is_any_word(each, "int long Integer TreeNode");
        has_only_names &= each->kind == TERM_WORD || each->kind == TERM_SYMBOL;
    }
    bool has_condition = false;
    for (const term *each = before.end; each > before.first && before.end - each < MOST_ARGUMENTS &&
                                        !is_symbol_term(each - 1, CODE_COMMA);
         each--) {
        if (is_any_word(each - 1, "def func fn fun function"))
            return true;
        has_condition |= is_any_word(each - 1, "if while");
    }
    bool has_body = next.kind == CODE_ARROW || (next.kind == CODE_OPEN && *next.text.at == '{');
    return has_type || (has_only_names && has_body && !has_condition);
}

static term *callee_in(terms before, const frame *closed)
{
    term *last = before.first < before.end ? before.end - 1 : NULL;
    bool is_name = last && (last->kind == TERM_WORD || last->kind == TERM_MEMBER) &&
                   !is_any_word(last, "assert return in else");
    return is_name && (closed->is_glued || closed->opener == '(' || last->kind == TERM_MEMBER)
               ? last
               : NULL;
}

/* Replaces the terms from the call's first on with its value. */
static void finish_call(code_stack *self, code_context *context, terms before, term *callee,
                        call made)
{
    term *first = callee ? callee : before.end;
    term receiver;
    if (callee && callee->kind == TERM_MEMBER && callee > before.first &&
        callee[-1].kind != TERM_SYMBOL) {
        receiver = resolve(context, --first);
        made.receiver = &receiver;
    }
    made.callee = callee;
    bool is_flat = count_of(made.inside) == 1 && made.inside.first->symbol == CODE_ENTRIES;
    term value = is_flat ? *made.inside.first : reduce_call(context, &made);
    value.symbol = CODE_END;
    value.word = first < before.end ? first->word : (word_traits){0};
    value.line = first < before.end ? first->line : context->line;
    drop_from(self, first);
    push(self, value);
}

/* a[3] and int[], but neither vec![3] nor Seq[1, 2, 3]. */
static bool is_subscript(const term *last, const frame *closed, terms inside)
{
    bool is_list =
        count_of(inside) == 1 && inside.first->symbol == CODE_ENTRIES && inside.first->integer > 1;
    return closed->opener == '[' && closed->is_glued && last->kind != TERM_SYMBOL &&
           last->character != '!' && !is_list && find_symbol(inside, CODE_COMMA) == inside.end;
}

static void replace_last(code_stack *self, term *last, term_kind kind)
{
    term made = {kind, .word = last->word, .seen = last->seen, .line = last->line};
    drop_from(self, last);
    push(self, made);
}

/* The last statement in a block needs no end of its own. */
static bool is_statement(terms run, char opener)
{
    for (const term *each = run.first; each < run.end; each++)
        if (is_word(each, "assert"))
            return true;
    return opener == '{' && find_symbol(run, CODE_EQUAL) < run.end &&
           find_symbol(run, CODE_COMMA) == run.end;
}

/* In (a, b) = (1, 2) neither pair of brackets means anything. */
static bool is_unpacking(code_stack *self, terms before, terms inside, code_token next)
{
    bool is_value = self->is_unpacking && before.first < before.end &&
                    is_symbol_term(before.end - 1, CODE_ASSIGN);
    bool is_target =
        next.kind == CODE_ASSIGN && find_symbol(inside, CODE_COMMA) < inside.end &&
        (before.first == before.end || is_any_word(before.end - 1, "let val var const auto"));
    self->is_unpacking = is_target || (self->is_unpacking && !is_value);
    return is_target || is_value;
}

static void close_frame(code_stack *self, code_context *context, code_token next)
{
    if (innermost(self)->is_block || is_statement(top_terms(self), innermost(self)->opener))
        stack_end_statement(self, context);
    frame closed = *innermost(self);
    terms inside = top_terms(self);
    self->frames.length -= sizeof closed;
    terms before = {top_terms(self).first, inside.first};

    if (!closed.is_block && is_unpacking(self, before, inside, next))
        return;
    if (closed.opener == '(' && is_definition(before, inside, next)) {
        for (const term *each = inside.first; each < inside.end; each++)
            names_add_parameter(&context->names, each->word.hash);
        closed.is_block = true;
    }
    term *callee = callee_in(before, &closed);
    term *last = before.first && before.first < before.end ? before.end - 1 : NULL;
    if (last && is_subscript(last, &closed, inside)) {
        replace_last(self, last, TERM_SUBSCRIPT);
    } else if (closed.is_block) {
        drop_from(self, callee ? callee : inside.first);
        push(self, (term){.kind = TERM_UNKNOWN});
    } else {
        finish_call(self, context, before, callee,
                    (call){.opener = closed.opener, .inside = inside});
    }
}

/* Brackets inside the one that this closes were never closed themselves. */
static void take_closer(code_stack *self, code_context *context, char closer, code_token next)
{
    const frame *frames = (const frame *)self->frames.bytes;
    size_t depth = self->frames.length / sizeof(frame);
    while (depth > 0 && closer_of(frames[depth - 1].opener) != closer &&
           (closer == '}' || frames[depth - 1].opener != '{'))
        depth--;
    if (depth == 0 || closer_of(frames[depth - 1].opener) != closer)
        return;
    while (self->frames.length / sizeof(frame) > depth) {
        stack_end_statement(self, context);
        self->frames.length -= sizeof(frame);
    }
    close_frame(self, context, next);
}

static void take_opener(code_stack *self, code_context *context, const term *opener)
{
    if (self->frames.length / sizeof(frame) == DEEPEST)
        stack_close(self, context);
    frame made = {height_of(self), opener->character, opener->is_glued, false};
    if (buffer_reserve(&self->terms, sizeof(term)))
        (void)buffer_append(&self->frames, &made, sizeof made);
}

/* The ledger has the rows of a long table, so their terms need not pile up. */
static void take_comma(code_stack *self, const term *comma)
{
    terms row = top_terms(self);
    if (count_of(row) > (size_t)4 * MOST_ARGUMENTS && is_symbol_term(row.end - 2, CODE_COMMA) &&
        row.end[-1].kind == row.end[-3].kind &&
        (row.end[-1].kind == TERM_RESULT || row.end[-1].kind == TERM_UNKNOWN))
        drop_from(self, row.end - 1);
    else
        push(self, *comma);
}

/* A member that is not called. The null of np.nan stands for the whole path. */
static void take_property(code_stack *self, code_context *context, const term *member)
{
    push(self, *member);
    terms run = top_terms(self);
    if (stack_failed(self))
        return;
    if (member->kind == TERM_MEMBER) {
        finish_call(self, context, run, run.end - 1, (call){.inside = {run.end, run.end}});
    } else if (count_of(run) > 1 && run.end[-2].kind != TERM_SYMBOL) {
        drop_from(self, run.end - 2);
        push(self, *member);
    }
}

static void forget_read_names(code_stack *self, code_context *context, const term *each)
{
    if (is_any_word(each, "for foreach cin scanf"))
        self->is_reading_names = true;
    else if (is_any_word(each, "in of") || is_symbol_term(each, CODE_COLON) ||
             is_symbol_term(each, CODE_ASSIGN))
        self->is_reading_names = false;
    else if (self->is_reading_names && each->kind == TERM_WORD)
        names_bind(&context->names, each->word.hash, &(term){.kind = TERM_UNKNOWN});
}

void stack_push(code_stack *self, code_context *context, const term *each, code_token next)
{
    forget_read_names(self, context, each);
    if (is_symbol_term(each, CODE_OPEN))
        take_opener(self, context, each);
    else if (is_symbol_term(each, CODE_CLOSE))
        take_closer(self, context, each->character, next);
    else if (is_symbol_term(each, CODE_SEMICOLON))
        stack_end_statement(self, context);
    else if (is_symbol_term(each, CODE_COMMA))
        take_comma(self, each);
    else if (each->symbol == CODE_MEMBER &&
             (next.kind != CODE_OPEN || (*next.text.at != '(' && !next.is_glued)))
        take_property(self, context, each);
    else
        push(self, *each);
}

void stack_close(code_stack *self, code_context *context)
{
    for (; innermost(self); self->frames.length -= sizeof(frame))
        stack_end_statement(self, context);
    stack_end_statement(self, context);
    self->is_open = false;
}

bool stack_is_in_block(const code_stack *self)
{
    return !innermost(self) || innermost(self)->is_block;
}

bool stack_is_at_start(const code_stack *self)
{
    return count_of(top_terms(self)) == 0 && (!innermost(self) || innermost(self)->opener == '{');
}

void stack_clear(code_stack *self)
{
    self->terms.length = self->frames.length = 0;
    self->is_open = self->is_reading_names = self->is_unpacking = false;
}

void stack_free(code_stack *self)
{
    buffer_free(&self->terms);
    buffer_free(&self->frames);
}
