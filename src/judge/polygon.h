/* What only a Polygon package has: problem.xml, which lists its files, and a statement in each of
 * the three forms that importers read. */
#ifndef JUDGE_POLYGON_H
#define JUDGE_POLYGON_H

#include "judge/new_folder.h"
#include "judge/package_tests.h"

/* Set the options; the rest starts zeroed. */
typedef struct polygon_index {
    const package_options *options;
    size_t test_count;
    size_t group_sizes[1 + MOST_SUBTASKS]; /* the samples are group 0 */
    buffer tests;                          /* as XML */
    buffer solutions;                      /* likewise */
    buffer samples; /* the input and the answers of each, with a NUL after each text */
} polygon_index;

/* Returns the test's number, from 1. Running out of memory shows when the index is written. */
size_t polygon_add_test(polygon_index *self, const package_test *test);

/* `verdict` is the name of Kattis's folder for it. */
void polygon_add_solution(polygon_index *self, const char *verdict, const char *name);

/* After the tests. */
bool polygon_write_statement(const polygon_index *self, new_folder *folder, failure *why);

/* After the tests and the solutions. */
bool polygon_write_index(const polygon_index *self, new_folder *folder, failure *why);

void polygon_index_free(polygon_index *self);

#endif
