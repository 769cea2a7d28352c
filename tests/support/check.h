/* cmocka, made to live beside our own headers. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/compiler.h"
#include "base/span.h"

/* cmocka's would hide the function in base/failure.h. */
#undef fail
#undef fail_msg

#define TEST_CASE(name) static void name(void **state __attribute__((unused)))

/* Unlike with cmocka's assertions, compilers and analysers know that a failed one does not return.
 * Outside a running test, as in a fuzz target, a failure ends the process. */
#define CHECK(condition, ...) \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, __VA_ARGS__))
#define REQUIRE(condition) CHECK(condition, "%s", #condition)

_Noreturn void check_failed(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Shows the first line that differs, after `about`. */
#define CHECK_SAME_TEXT(got, wanted, about) check_same_text(got, wanted, about, __FILE__, __LINE__)
void check_same_text(span got, span wanted, const char *about, const char *file, int line);

/* Zeroed memory that is never NULL. The caller frees it, and also an exact copy. */
void *must_allocate(size_t count, size_t size);

/* A copy with no byte to spare, so that AddressSanitizer sees any read beyond it. */
char *exact_copy(span text);

#endif
