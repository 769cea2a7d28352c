#include "judge/new_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/folders.h"

static bool holds_anything(DIR *listed)
{
    for (const struct dirent *entry; (entry = readdir(listed));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return true;
    return false;
}

bool new_folder_open(new_folder *self, const char *root, failure *why)
{
    *self = (new_folder){.root = root};
    if (*root == '\0')
        return fail(why, FAILURE_USAGE, "the folder's name is empty");
    DIR *listed = opendir(root);
    if (!listed)
        return errno == ENOENT || fail_errno(why, "cannot use the folder %s", root);
    bool is_empty = !holds_anything(listed);
    (void)closedir(listed);
    return is_empty ||
           fail(why, FAILURE_USAGE, "%s is not empty; name a new or empty folder", root);
}

static bool make_file(new_folder *self, span text, failure *why)
{
    const char *path = self->path.bytes;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail_errno(why, "cannot create %s", path);
    bool is_written =
        note_made(path, &self->created, why) &&
        (write_all(descriptor, text.at, text.length) || fail_errno(why, "cannot write %s", path));
    return (close(descriptor) == 0 || fail_errno(why, "cannot write %s", path)) && is_written;
}

static bool is_interrupted(void)
{
    sigset_t waiting;
    return sigpending(&waiting) == 0 &&
           (sigismember(&waiting, SIGINT) == 1 || sigismember(&waiting, SIGTERM) == 1);
}

bool new_folder_save(new_folder *self, failure *why, const char *path_format, ...)
{
    span text = buffer_span(&self->text);
    self->text.length = 0;
    if (is_interrupted())
        return fail(why, FAILURE_SYSTEM, "interrupted; %s is left as it was", self->root);
    char below[256];
    va_list values;
    va_start(values, path_format);
    (void)vsnprintf(below, sizeof below, path_format, values);
    va_end(values);
    self->path.length = 0;
    if (self->text.failed || !buffer_printf(&self->path, "%s/%s", self->root, below))
        return fail_memory(why);
    return make_parent_folders(self->path.bytes, &self->created, why) && make_file(self, text, why);
}

void new_folder_close(new_folder *self, bool is_kept)
{
    if (!is_kept)
        remove_made(&self->created);
    buffer_free(&self->text);
    buffer_free(&self->path);
    buffer_free(&self->created);
}
