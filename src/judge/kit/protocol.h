/* How judges call a validator and a checker, and how they want to be answered. */
#ifndef JUDGE_KIT_PROTOCOL_H
#define JUDGE_KIT_PROTOCOL_H

#include "base/failure.h"

typedef enum protocol {
    PROTOCOL_KATTIS, /* also ICPC and DOMjudge */
    PROTOCOL_TESTLIB /* also Polygon and oj */
} protocol;

/* The exit code of a validator that ended with `why`. If the validator itself failed, it is one
 * that means neither valid nor invalid. */
static inline int validator_exit_code(protocol judge, const failure *why)
{
    if (why->kind == FAILURE_NONE)
        return judge == PROTOCOL_KATTIS ? 42 : 0;
    if (why->kind == FAILURE_DAMAGE)
        return judge == PROTOCOL_KATTIS ? 43 : 3;
    return 2;
}

#endif
