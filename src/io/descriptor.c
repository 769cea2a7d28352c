#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* we were handed a pipe that does not block */
            (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool store_descriptor(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

ssize_t read_all_at(int descriptor, void *bytes, size_t length, uint64_t offset)
{
    size_t done = 0;
    while (done < length) {
        ssize_t got =
            pread(descriptor, (char *)bytes + done, length - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            break;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

/* A write sets the time before it changes a byte, so the check comes after the read. */
size_t read_unchanged(const file_stamp *file, void *bytes, size_t length, uint64_t offset,
                      failure *why)
{
    struct stat now;
    ssize_t got = read_all_at(file->descriptor, bytes, length, offset);
    if (got < 0 || fstat(file->descriptor, &now) != 0)
        return fail_errno(why, "cannot read");
    if ((uint64_t)now.st_size != file->size || now.st_mtim.tv_sec != file->modified.tv_sec ||
        now.st_mtim.tv_nsec != file->modified.tv_nsec)
        return fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return (size_t)got;
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int open_temporary_file(failure *why)
{
    const char *folder = temporary_folder();
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/treecolor-XXXXXX", folder);
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor >= 0 && unlink(name) == 0)
        return descriptor;
    fail_errno(why, "cannot make a temporary file in %s (TMPDIR names another place)", folder);
    if (descriptor >= 0)
        (void)close(descriptor);
    return -1;
}
