#include "io/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/descriptor.h"

bool note_made(const char *path, buffer *made, failure *why)
{
    if (!made || buffer_append(made, path, strlen(path) + 1))
        return true;
    (void)remove(path);
    return fail_memory(why);
}

static bool make_folder(const char *path, buffer *made, failure *why)
{
    struct stat existing;
    if (mkdir(path, 0777) == 0)
        return note_made(path, made, why);
    if (errno != EEXIST)
        return fail_errno(why, "cannot make the folder %s", path);
    return (stat(path, &existing) == 0 && S_ISDIR(existing.st_mode)) ||
           fail(why, FAILURE_USAGE, "%s is not a directory", path);
}

bool make_parent_folders(const char *path, buffer *made, failure *why)
{
    char folder[PATH_MAX + 1]; /* so that mkdir sees when a name is too long */
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (!make_folder(folder, made, why))
            return false;
    }
    return true;
}

bool store_folder(const char *path, failure *why)
{
    /* One that may be written but not read cannot be asked. */
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_stored = (folder >= 0 ? store_descriptor(folder) : errno == EACCES) ||
                     fail_errno(why, "cannot store the folder %s on disk", path);
    if (folder >= 0)
        (void)close(folder);
    return is_stored;
}

void remove_made(const buffer *made)
{
    for (size_t at = made->length; at-- > 0;)
        if (at == 0 || made->bytes[at - 1] == '\0')
            (void)remove(made->bytes + at);
}

/* The walk changes directory, so that no depth is too great for a path. */
void remove_folder(const char *path)
{
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_XDEV, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        (void)(entry->fts_info == FTS_D ? chmod(entry->fts_accpath, S_IRWXU)
                                        : remove(entry->fts_accpath));
    if (walk)
        (void)fts_close(walk);
}
