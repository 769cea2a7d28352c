/* The words of an output that nobody vouches for. */
#ifndef JUDGE_KIT_TOKEN_H
#define JUDGE_KIT_TOKEN_H

#include "judge/kit/scanner.h"

/* Longer than any right token, so the rest of a longer one need not be read. */
enum { LONGEST_TOKEN = 32 };

/* Safe to quote: '?' stands for each byte that is not printable ASCII. Empty at the end. */
typedef struct token {
    char text[LONGEST_TOKEN + 1];
} token;

token token_read(scanner *from);

typedef enum token_number {
    TOKEN_NO_INTEGER, /* also one with a plus sign or a leading zero */
    TOKEN_INTEGER,
    TOKEN_HUGE_INTEGER /* beyond 64 bits */
} token_number;

token_number token_integer(const token *self, int64_t *value);

#endif
