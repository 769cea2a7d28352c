/* The words of a text that nobody vouches for. */
#ifndef JUDGE_KIT_WORD_H
#define JUDGE_KIT_WORD_H

#include "judge/kit/scanner.h"

/* Longer than any right word, so the rest of a longer one need not be read. */
enum { LONGEST_WORD = 32 };

/* Safe to quote: '?' stands for each byte that is not printable ASCII. Empty at the end. */
typedef struct output_word {
    char text[LONGEST_WORD + 1];
} output_word;

output_word word_read(scanner *from);

/* Case does not matter. */
bool word_is(const output_word *self, const char *letters);

typedef enum word_kind {
    WORD_NO_INTEGER, /* also one with a plus sign or a leading zero */
    WORD_INTEGER,
    WORD_HUGE_INTEGER /* beyond 64 bits */
} word_kind;

word_kind word_integer(const output_word *self, int64_t *value);

#endif
