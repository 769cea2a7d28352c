/* A temporary folder to work in, and whole files. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include "base/buffer.h"

/* A cmocka set-up and tear-down, for a test or a group: in between, a new empty folder is the
 * current directory. */
int scratch_enter(void **state);
int scratch_leave(void **state);

#define SCRATCH_TEST(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)

/* Makes any folders that `path` needs. */
void scratch_write(const char *path, span bytes);

/* The caller frees the buffer, which has a NUL after its contents. */
buffer scratch_read(const char *path);

bool scratch_exists(const char *path);

#endif
