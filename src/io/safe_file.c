#include "io/safe_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/descriptor.h"

enum { MOST_LINKS = 40 };

bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Such a path stands for a descriptor that the caller set up, whatever lies behind it. */
static bool names_descriptor(const char *path)
{
    span text = span_of(path);
    return span_starts_with(text, "/dev/std") || span_starts_with(text, "/dev/fd/") ||
           span_starts_with(text, "/proc/");
}

/* Replaces a link's name with its target's, which need not exist yet, so that the link survives. */
static bool follow_links(buffer *name, failure *why)
{
    char target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        if (!buffer_text(name))
            return fail_memory(why);
        ssize_t length = readlink(name->bytes, target, sizeof target);
        if (length <= 0)
            return true;
        const char *slash = strrchr(name->bytes, '/');
        name->length = slash && target[0] != '/' ? (size_t)(slash + 1 - name->bytes) : 0;
        buffer_append(name, target, (size_t)length);
    }
    return fail(why, FAILURE_SYSTEM, "cannot write the output: too many symbolic links");
}

static bool open_partial(safe_file *self, const struct stat *older, failure *why)
{
    if (!follow_links(&self->name, why))
        return false;
    if (older && access(self->name.bytes, W_OK) != 0)
        return fail_errno(why, "cannot write %s", self->name.bytes);
    if (!buffer_printf(&self->partial_name, "%s" PARTIAL_SUFFIX, self->name.bytes))
        return fail_memory(why);

    const char *partial = self->partial_name.bytes;
    self->descriptor = open(partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (self->descriptor < 0)
        return fail_errno(why, "cannot create %s", partial);
    /* Some file systems have no locks; that is no reason to refuse. */
    if (flock(self->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(why, FAILURE_SYSTEM, "another run is writing %s", partial);
    struct stat left_over;
    if (fstat(self->descriptor, &left_over) != 0 ||
        (left_over.st_size > 0 && ftruncate(self->descriptor, 0) != 0))
        return fail_errno(why, "cannot write %s", partial);
    if (older) /* may fail, since some file systems have no modes */
        (void)fchmod(self->descriptor, older->st_mode & 0777);
    return true;
}

static bool open_path(safe_file *self, const char *path, failure *why)
{
    if (*path == '\0')
        return fail(why, FAILURE_USAGE, "the output's name is empty");
    struct stat older;
    bool exists = stat(path, &older) == 0;
    if (!names_descriptor(path) && (!exists || S_ISREG(older.st_mode)))
        return open_partial(self, exists ? &older : NULL, why);
    self->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return self->descriptor >= 0 || fail_errno(why, "cannot write %s", path);
}

bool safe_file_open(safe_file *self, const char *path, failure *why)
{
    bool is_borrowed = is_standard_stream(path);
    *self = (safe_file){.descriptor = is_borrowed ? STDOUT_FILENO : -1, .is_borrowed = is_borrowed};
    if (!buffer_printf(&self->name, "%s", is_borrowed ? "standard output" : path))
        fail_memory(why);
    else if (is_borrowed || open_path(self, path, why))
        return true;
    (void)safe_file_close(self, false, why);
    return false;
}

static bool fail_to_write(const safe_file *self, failure *why)
{
    return fail_errno(why, "cannot write %s",
                      self->partial_name.length > 0 ? self->partial_name.bytes : self->name.bytes);
}

bool safe_file_write(safe_file *self, span bytes, failure *why)
{
    return write_all(self->descriptor, bytes.at, bytes.length) || fail_to_write(self, why);
}

/* Closing may be the first to report a full disk. Closing a copy asks for that report, while the
 * original holds the lock until the file has its name. */
static bool finish(safe_file *self, bool give_name, failure *why)
{
    int copy = dup(self->descriptor);
    if (copy < 0 || close(copy) != 0)
        return fail_to_write(self, why);
    if (give_name && self->partial_name.length > 0 &&
        rename(self->partial_name.bytes, self->name.bytes) != 0)
        return fail_errno(why, "cannot rename %s", self->partial_name.bytes);
    return true;
}

bool safe_file_close(safe_file *self, bool give_name, failure *why)
{
    bool finished = self->descriptor >= 0 && finish(self, give_name, why);
    if (self->descriptor >= 0 && !self->is_borrowed)
        (void)close(self->descriptor);
    buffer_free(&self->name);
    buffer_free(&self->partial_name);
    self->descriptor = -1;
    return finished;
}
