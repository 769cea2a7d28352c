/* The terms of the statements that are under way. Any bracket in which a statement ends is a block,
 * so that one which is never closed does no harm. */
#ifndef PARSE_CODE_STACK_H
#define PARSE_CODE_STACK_H

#include "parse/code/expression.h"

/* A zeroed one is empty. */
typedef struct code_stack {
    buffer terms;
    buffer frames;         /* one for each open bracket */
    bool is_open;          /* the last line cannot end a statement */
    bool is_reading_names; /* after `for`, `cin` or `scanf`, where names take unknown values */
    bool is_unpacking;
} code_stack;

/* `next` is the token after it, on the same line. */
void stack_push(code_stack *self, code_context *context, const term *each, code_token next);

void stack_end_statement(code_stack *self, code_context *context);

/* Ends every statement that is under way. */
void stack_close(code_stack *self, code_context *context);

/* Whether the innermost bracket is a block, or there is none. */
bool stack_is_in_block(const code_stack *self);

/* Whether nothing has come since the innermost { or the last statement. */
bool stack_is_at_start(const code_stack *self);

void stack_clear(code_stack *self);

static inline bool stack_failed(const code_stack *self)
{
    return self->terms.failed || self->frames.failed;
}

void stack_free(code_stack *self);

#endif
