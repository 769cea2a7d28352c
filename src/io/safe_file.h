/* A file that gets its name only once it is whole. Until then it is NAME.partial, so an older NAME
 * survives a failed or killed run. It is on disk before it replaces that, so one of the two
 * survives a crash of the machine. Devices and pipes are written directly. */
#ifndef IO_SAFE_FILE_H
#define IO_SAFE_FILE_H

#include <limits.h>

#include "base/buffer.h"
#include "base/failure.h"

#define PARTIAL_SUFFIX ".partial"

typedef struct safe_file {
    int descriptor;
    bool is_borrowed; /* standard output, which stays open */
    bool is_checked;  /* and nothing has been written since */
    bool is_stored;   /* likewise */
    buffer name;
    buffer partial_name; /* empty when written directly */
} safe_file;

/* NULL and "-" name standard output. */
bool is_standard_stream(const char *path);

/* Where an output will be: its absolute path, free of links, whether or not the file exists yet.
 * If even its folder cannot be found, this is the path as it was given. */
void locate_output(const char *path, char located[PATH_MAX]);

/* Whether two outputs would write over each other, also by way of NAME.partial. */
bool is_one_output(const char *first, const char *second);

/* After a failure there is nothing to close. */
bool safe_file_open(safe_file *self, const char *path, failure *why);
bool safe_file_write(safe_file *self, span bytes, failure *why);

/* Does all that comes before the naming: asks for any write error, and waits for the disk if there
 * is an older file. */
bool safe_file_store(safe_file *self, failure *why);

/* Without `give_name` it does not wait for the disk. */
bool safe_file_close(safe_file *self, bool give_name, failure *why);

/* Many files are stored far sooner if all are started before any is waited for. */
typedef enum later_step { LATER_START_STORING, LATER_STORE, LATER_NAME } later_step;

/* For a file that was opened as `path` and closed without its name. */
bool safe_file_later(const char *path, later_step step, failure *why);

#endif
