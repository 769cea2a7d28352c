/* Whole reads and writes on file descriptors, despite short counts and signals. */
#ifndef IO_DESCRIPTOR_H
#define IO_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/failure.h"

/* Returns false with `errno` set. */
bool write_all(int descriptor, const void *bytes, size_t length);

/* Waits until the file is on disk, if its file system can say. Returns false with `errno` set. */
bool store_descriptor(int descriptor);

/* Returns the bytes read, fewer than `length` only at the end of the file, or -1 with `errno`. */
ssize_t read_all_at(int descriptor, void *bytes, size_t length, uint64_t offset);

#define FILE_CHANGED "the file changed while it was being read"

/* A regular file, as it was when it was opened. */
typedef struct file_stamp {
    int descriptor;
    uint64_t size;
    struct timespec modified;
} file_stamp;

/* As read_all_at, but with a failure and no bytes if the file is no longer as it was. */
size_t read_unchanged(const file_stamp *file, void *bytes, size_t length, uint64_t offset,
                      failure *why);

const char *temporary_folder(void);

/* Makes a file in TMPDIR that has no name, so that nothing is left however the run ends.
 * Returns its descriptor, or -1. */
int open_temporary_file(failure *why);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
