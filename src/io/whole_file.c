#include "io/whole_file.h"

#include <limits.h>
#include <stdio.h>

bool whole_file_read(const char *path, buffer *to, failure *why)
{
    enum { STEP = 64 << 10 };
    FILE *file = fopen(path, "re");
    for (char *room; file && !feof(file) && !ferror(file) && (room = buffer_reserve(to, STEP));)
        to->length += fread(room, 1, STEP, file);
    bool is_read = (file && !ferror(file)) || fail_errno(why, "cannot read %s", path);
    if (file)
        (void)fclose(file);
    return is_read && (!to->failed || fail_memory(why));
}

bool whole_file_write(const char *folder, const char *name, span head, span body, failure *why)
{
    char path[PATH_MAX + NAME_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    bool is_written = file && fwrite(head.at, 1, head.length, file) == head.length &&
                      fwrite(body.at, 1, body.length, file) == body.length;
    return (file && fclose(file) == 0 && is_written) || fail_errno(why, "cannot write %s", path);
}
