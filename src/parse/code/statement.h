/* Carries out a whole statement: an assertion, bindings, or something that changes a name. */
#ifndef PARSE_CODE_STATEMENT_H
#define PARSE_CODE_STATEMENT_H

#include "parse/code/expression.h"

void run_statement(code_context *self, terms run);

#endif
