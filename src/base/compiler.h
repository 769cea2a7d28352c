/* The few compiler extensions in use. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

#endif
