#include "io/safe_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/folders.h"

#ifndef STATX_ATTR_MOUNT_ROOT /* from Linux 5.8; an older kernel never sets it */
#define STATX_ATTR_MOUNT_ROOT 0x2000
#endif

enum { MOST_LINKS = 40, MOST_ATTEMPTS = 10 };

bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

void locate_output(const char *path, char located[PATH_MAX])
{
    path = is_standard_stream(path) ? "/dev/stdout" : path;
    if (realpath(path, located))
        return;
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    size_t length = realpath(folder, located) ? strlen(located) : 0;
    (void)snprintf(located + length, PATH_MAX - length, "%s%s", length > 1 ? "/" : "",
                   length > 0 ? name : path);
}

static bool is_partial_of(const char *path, const char *whole)
{
    return span_starts_with(span_of(path), whole) &&
           strcmp(path + strlen(whole), PARTIAL_SUFFIX) == 0;
}

bool is_one_output(const char *first, const char *second)
{
    char paths[2][PATH_MAX];
    struct stat files[2];
    locate_output(first, paths[0]);
    locate_output(second, paths[1]);
    if ((is_standard_stream(first) && is_standard_stream(second)) ||
        is_partial_of(paths[0], paths[1]) || is_partial_of(paths[1], paths[0]))
        return true;
    if (stat(paths[0], &files[0]) != 0 || stat(paths[1], &files[1]) != 0)
        return strcmp(paths[0], paths[1]) == 0;
    return is_same_file(&files[0], &files[1]) && S_ISREG(files[0].st_mode);
}

/* Such a path stands for a descriptor that the caller set up, whatever lies behind it. */
static bool names_descriptor(const char *path)
{
    span text = span_of(path);
    return span_starts_with(text, "/dev/std") || span_starts_with(text, "/dev/fd/") ||
           (span_starts_with(text, "/proc/") && span_contains(text, "/fd/"));
}

/* Opened anew, a file behind it would have a second position, and the two would overwrite each
 * other. Returns -1 if the path is of another kind. */
static int copy_named_descriptor(const char *path)
{
    static const char prefix[] = "/dev/fd/";
    if (span_starts_with(span_of(path), prefix) && is_digit(path[strlen(prefix)]))
        return fcntl((int)strtol(path + strlen(prefix), NULL, 10), F_DUPFD_CLOEXEC, 0);
    int descriptor = strcmp(path, "/dev/stdout") == 0   ? STDOUT_FILENO
                     : strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO
                                                        : -1;
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

/* Replaces a link's name with its target's, which need not exist yet, so that the link survives. */
static bool follow_links(const char *path, char name[PATH_MAX], failure *why)
{
    char target[PATH_MAX];
    span rest = span_of(path);
    size_t kept = 0; /* of `name` */
    for (int links = 0; links < MOST_LINKS && kept + rest.length < PATH_MAX; links++) {
        *(char *)mempcpy(name + kept, rest.at, rest.length) = '\0';
        ssize_t length = readlink(name, target, sizeof target);
        if (length <= 0)
            return true;
        const char *slash = strrchr(name, '/');
        kept = slash && target[0] != '/' ? (size_t)(slash + 1 - name) : 0;
        rest = (span){target, (size_t)length};
    }
    return fail(why, FAILURE_SYSTEM,
                "cannot write the output: too many symbolic links, or too long a name");
}

static const char *folder_of(const char *name, char folder[PATH_MAX])
{
    const char *slash = strrchr(name, '/');
    (void)snprintf(folder, PATH_MAX, "%.*s.", slash ? (int)(slash + 1 - name) : 0, name);
    return folder;
}

/* In a folder such as /tmp, only root and the owners may replace a file. */
static bool is_guarded_by_folder(const char *name, const struct stat *older)
{
    char path[PATH_MAX];
    struct stat folder;
    uid_t user = geteuid();
    return stat(folder_of(name, path), &folder) == 0 && (folder.st_mode & S_ISVTX) && user != 0 &&
           user != older->st_uid && user != folder.st_uid;
}

/* Finds, before the work, what would stop the rename after it. */
static bool check_replaceable(const char *name, const struct stat *older, failure *why)
{
    if (access(name, W_OK) != 0)
        return fail_errno(why, "cannot write %s", name);
    struct statx status;
    if (statx(AT_FDCWD, name, 0, 0, &status) != 0)
        status.stx_attributes = 0;
    const char *obstacle = status.stx_attributes & STATX_ATTR_MOUNT_ROOT ? "it is a mount point"
                           : status.stx_attributes & STATX_ATTR_APPEND   ? "it is append-only"
                           : is_guarded_by_folder(name, older)
                               ? "it is another user's, in a sticky folder"
                               : NULL;
    return !obstacle || fail(why, FAILURE_SYSTEM,
                             "cannot replace %s: %s; name another output, or redirect standard "
                             "output to it",
                             name, obstacle);
}

/* Between our open and our lock, another run may finish and give that very file its final name. So
 * the lock counts only if the file is still the partial one. */
static bool lock_partial(safe_file *self, mode_t mode, struct stat *locked, failure *why)
{
    const char *partial = self->partial_name.bytes;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        self->descriptor = open(partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
        if (self->descriptor < 0)
            return fail_errno(why, "cannot create %s", partial);
        /* Some file systems have no locks; that is no reason to refuse. */
        if (flock(self->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            break;
        struct stat named;
        if (fstat(self->descriptor, locked) != 0)
            return fail_errno(why, "cannot write %s", partial);
        if (lstat(partial, &named) == 0 && is_same_file(locked, &named))
            return true;
        (void)close(self->descriptor);
        self->descriptor = -1;
    }
    return fail(why, FAILURE_SYSTEM, "another run is writing %s", partial);
}

/* Only root may give a file away, but anyone may give it to a group of theirs. Some file systems
 * have neither owners nor modes. */
static void inherit_access(int descriptor, const struct stat *older)
{
    const uid_t owners[] = {older->st_uid, (uid_t)-1};
    (void)fchmod(descriptor, older->st_mode & 0777);
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (fchown(descriptor, owners[i], older->st_gid) == 0)
            return;
}

static bool open_partial(safe_file *self, const struct stat *older, failure *why)
{
    char name[PATH_MAX];
    if (!follow_links(self->name.bytes, name, why) ||
        (older && !check_replaceable(name, older, why)))
        return false;
    self->name.length = 0;
    if (!buffer_printf(&self->name, "%s", name) ||
        !buffer_printf(&self->partial_name, "%s" PARTIAL_SUFFIX, name))
        return fail_memory(why);
    struct stat left_over = {0};
    if (!lock_partial(self, older ? 0600 : 0666, &left_over, why))
        return false;
    if (left_over.st_size > 0 && ftruncate(self->descriptor, 0) != 0)
        return fail_errno(why, "cannot write %s", self->partial_name.bytes);
    if (older)
        inherit_access(self->descriptor, older);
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
    self->descriptor = copy_named_descriptor(path);
    if (self->descriptor < 0)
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
    self->is_checked = self->is_stored = false;
    return write_all(self->descriptor, bytes.at, bytes.length) || fail_to_write(self, why);
}

/* Closing may be the first to report a full disk. Closing a copy asks for that report, while the
 * original holds the lock until the file has its name. */
static bool check(safe_file *self, failure *why)
{
    if (!self->is_checked) {
        int copy = dup(self->descriptor);
        self->is_checked = copy >= 0 && close(copy) == 0;
    }
    return self->is_checked || fail_to_write(self, why);
}

/* Waiting for the disk can take longer than the run, so it is only done for an older file's sake.
 */
bool safe_file_store(safe_file *self, failure *why)
{
    if (!check(self, why))
        return false;
    if (self->is_stored || self->partial_name.length == 0 || access(self->name.bytes, F_OK) != 0)
        return true;
    self->is_stored = store_descriptor(self->descriptor);
    return self->is_stored || fail_errno(why, "cannot store %s on disk", self->partial_name.bytes);
}

static bool finish(safe_file *self, bool give_name, failure *why)
{
    char folder[PATH_MAX];
    if (!give_name || self->partial_name.length == 0)
        return check(self, why);
    if (!safe_file_store(self, why))
        return false;
    if (rename(self->partial_name.bytes, self->name.bytes) != 0)
        return fail_errno(why, "cannot rename %s", self->partial_name.bytes);
    return !self->is_stored || store_folder(folder_of(self->name.bytes, folder), why);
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

bool safe_file_later(const char *path, later_step step, failure *why)
{
    struct stat older;
    if (stat(path, &older) == 0 && !S_ISREG(older.st_mode)) /* it was written directly */
        return true;
    char name[PATH_MAX];
    char partial[PATH_MAX + sizeof PARTIAL_SUFFIX];
    if (!follow_links(path, name, why))
        return false;
    (void)snprintf(partial, sizeof partial, "%s" PARTIAL_SUFFIX, name);
    if (step == LATER_NAME)
        return rename(partial, name) == 0 || fail_errno(why, "cannot rename %s", partial);
    int descriptor = open(partial, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && step == LATER_START_STORING) /* only a hint */
        (void)sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    bool is_done = (descriptor >= 0 && (step != LATER_STORE || store_descriptor(descriptor))) ||
                   fail_errno(why, "cannot store %s on disk", partial);
    if (descriptor >= 0)
        (void)close(descriptor);
    return is_done;
}
