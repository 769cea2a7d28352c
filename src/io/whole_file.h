/* Small files, read or written at once, with no unpacking and no partial name. */
#ifndef IO_WHOLE_FILE_H
#define IO_WHOLE_FILE_H

#include "base/buffer.h"
#include "base/failure.h"

/* Appends the contents to `to`. */
bool whole_file_read(const char *path, buffer *to, failure *why);

/* Writes `head` and then `body` to the file of this name in `folder`. */
bool whole_file_write(const char *folder, const char *name, span head, span body, failure *why);

#endif
