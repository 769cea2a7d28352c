/* Reduces a call or a literal, once its closing bracket has come, to one term. In this order it is:
 *
 *     a list          of entries, in any brackets
 *     a case          with a tree, n and x, by position or by name; or a problem, if it is like one
 *     an assertion    of a listed shape
 *     a table's row   a literal with a case and a verdict
 *     a builder       a call with one list, which then stands for that list
 */
#ifndef PARSE_CODE_CALL_H
#define PARSE_CODE_CALL_H

#include "parse/code/expression.h"

typedef struct call {
    const term *callee;   /* a word or a member; NULL for a literal */
    const term *receiver; /* what a member follows, looked up; else NULL */
    char opener;          /* NUL for a member that is not called */
    terms inside;
} call;

term reduce_call(code_context *self, const call *made);

#endif
