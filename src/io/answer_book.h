/* The answer files of one input, in memory: the one beside a test, or all that an archive holds. An
 * archive gives its members in any order, and only forwards, so they are gathered in a reading of
 * their own. */
#ifndef IO_ANSWER_BOOK_H
#define IO_ANSWER_BOOK_H

#include "io/source.h"

typedef struct answer_page {
    span name;
    span text;
    const char *cause; /* why it cannot be read, or NULL */
    bool has_test;
} answer_page;

/* A zeroed one is empty. */
typedef struct answer_book {
    buffer pages;     /* by stem, and NAME.ans before NAME.out */
    answer_page lost; /* if it has a cause, pages may be missing */
    arena texts;
} answer_book;

/* Reads all of `from`, which is open, and closes it. A text may have `longest` bytes. Returns false
 * without memory. */
bool answer_book_read(answer_book *self, source *from, uint64_t longest);

/* The page that has the answers for a test, or for the test of this answer file. Failing that,
 * `lost` or NULL. */
const answer_page *answer_book_find(const answer_book *self, span name);

void answer_book_free(answer_book *self);

#endif
