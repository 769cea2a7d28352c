/* Pairs each test with its answer file, by their names:
 *
 *     NAME.in             NAME.ans, or else NAME.out
 *     01                  01.a
 *     input1.txt          output1.txt
 *     input/input1.txt    input/output1.txt, or else output/output1.txt
 *
 * Either may also have the extension of a compression. */
#ifndef IO_ANSWER_NAMES_H
#define IO_ANSWER_NAMES_H

#include "base/arena.h"
#include "base/span.h"

bool is_named_as_test(span path);
bool is_named_as_answers(span path);

/* The path of a test's answer file, or NULL. It may be compressed only as the test is. */
const char *find_answer_file(const char *test, arena *memory);

/* The names that a test's answer file may have, the best first. Each is its stem followed by its
 * extension, before any compression's. */
typedef struct answer_names {
    size_t count;
    span stems[2];
    const char *extensions[2];
} answer_names;

/* There are none for what is no test, or without memory. */
answer_names answer_names_of(span test, arena *memory);

#endif
