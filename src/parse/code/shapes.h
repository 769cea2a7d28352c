/* The assertions that an answer is read from. A name is a listed start, or none, and then a listed
 * end, in any case and with any underscores: assertTrue, EXPECT_EQ, Assert.IsFalse, toBe. */
#ifndef PARSE_CODE_SHAPES_H
#define PARSE_CODE_SHAPES_H

#include "base/span.h"

typedef enum assertion_shape {
    ASSERTS_NOTHING,
    ASSERTS_TRUE,    /* assertTrue(CALL) */
    ASSERTS_EQUAL,   /* assertEquals(VERDICT, CALL), in either order */
    ASSERTS_SUBJECT, /* expect(CALL), which one of the two above follows after a dot */
    ASSERTS_SHOWN    /* print(CALL == VERDICT) */
} assertion_shape;

typedef struct assertion {
    assertion_shape shape;
    bool is_negated; /* assertFalse, assertNotEqual, .not.toBe */
    bool has_should; /* so that what it follows needs no expect() */
} assertion;

/* `path` is a function's name; or, if `is_member`, all that follows the first dot. */
assertion assertion_named(span path, bool is_member);

#endif
