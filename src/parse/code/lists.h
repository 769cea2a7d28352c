/* Finds the lists of labels in code, and enters them in the ledger. */
#ifndef PARSE_CODE_LISTS_H
#define PARSE_CODE_LISTS_H

#include "parse/code/expression.h"

/* Text that is nothing but entries. */
term list_of_text(code_context *self, span text, const entries_survey *found);

/* Whether the terms between two brackets are entries and commas. If so, sets *list. In a call's
 * brackets every entry must be a literal. */
bool list_of_terms(code_context *self, terms inside, bool is_call, term *list);

/* A string may hold a list, an integer, a verdict, or whole cases in the text format. */
term term_of_string(code_context *self, span inside, const null_spelling *null);

#endif
