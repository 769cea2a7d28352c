/* Carries out a whole statement: an assertion, bindings, or something that changes a name. */
#ifndef PARSE_CODE_STATEMENT_H
#define PARSE_CODE_STATEMENT_H

#include "parse/code/expression.h"

void run_statement(code_context *self, terms run);

/* A verdict that is a statement or a comment of its own. A labelled one answers a case that ends on
 * the line before, unless an earlier one stood above that case. */
void take_lone_verdict(code_context *self, answer verdict, bool is_labelled, uint64_t line);

#endif
