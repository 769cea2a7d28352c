/* Finds the tree, n and x among the arguments of a call or a literal. */
#ifndef PARSE_CODE_CASES_H
#define PARSE_CODE_CASES_H

#include "parse/code/arguments.h"

/* If they are a case, or like one, enters that or its problem, and sets *result. */
bool reduce_case(code_context *self, const term *callee, char opener, const arguments *given,
                 term *result);

#endif
