/* Linked into a copy of the program, in place of the calls that can fail.
 *
 * FAULT=KIND:N makes call number N of that kind fail, where KIND is allocation, read, write, close
 * or store; KIND:N+ makes all later ones fail too. The kinds full, kill and term count every call
 * that changes the disk, which then finds it full, or meets SIGKILL or SIGTERM. A fault that
 * happens leaves the file `.fault` in the current directory. FAULT=stutter makes every read and
 * write short, or interrupts it. With FAULT=overtaken:1, another run finishes `out` just before the
 * first lock is taken. FAULT=trace lists on standard error what is stored, renamed, created and
 * removed. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* The linker's --wrap sends the program's calls to faulty_NAME. */
#define WRAPPED(type, name, ...)                              \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);   \
    __attribute__((visibility("default")))                    \
    type faulty_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    type faulty_##name(__VA_ARGS__)

enum { LONGEST_STUTTER = 13 };

static const char *fault = "";
static atomic_ulong calls;

__attribute__((constructor)) static void read_fault(void)
{
    const char *text = getenv("FAULT");
    fault = text ? text : "";
}

static bool fails(const char *kind, int error)
{
    size_t length = strlen(kind);
    if (strncmp(fault, kind, length) != 0)
        return false;
    char *rest;
    unsigned long first = strtoul(fault + length + 1, &rest, 10);
    unsigned long call = ++calls;
    if (call < first || (call > first && *rest != '+'))
        return false;
    (void)mknod(".fault", S_IFREG | 0600, 0);
    errno = error;
    return true;
}

/* Before a call that changes the disk. */
static bool step_fails(const char *action, const char *path)
{
    if (path && strcmp(fault, "trace") == 0)
        (void)fprintf(stderr, "%s %s\n", action, basename(path));
    if (fails("kill", 0))
        (void)raise(SIGKILL);
    if (fails("term", 0))
        (void)raise(SIGTERM);
    return fails("full", ENOSPC);
}

/* May shorten the transfer instead. */
static bool transfer_fails(const char *kind, int error, size_t *length)
{
    if (strcmp(fault, "stutter") != 0)
        return fails(kind, error);
    size_t most = ++calls % LONGEST_STUTTER;
    *length = *length < most ? *length : most;
    errno = EINTR;
    return most == 0;
}

WRAPPED(void *, malloc, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : real_malloc(size);
}

WRAPPED(void *, calloc, size_t count, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : real_calloc(count, size);
}

WRAPPED(void *, realloc, void *memory, size_t size)
{
    return fails("allocation", ENOMEM) ? NULL : real_realloc(memory, size);
}

static void *allocate_for_zlib(void *context, unsigned count, unsigned size)
{
    (void)context;
    return faulty_calloc(count, size);
}

static void free_for_zlib(void *context, void *memory)
{
    (void)context;
    free(memory);
}

/* zlib allocates again in the middle of a stream, where a failure could pass for damage. */
WRAPPED(int, inflateInit2_, z_stream *stream, int window, const char *version, int size)
{
    stream->zalloc = allocate_for_zlib;
    stream->zfree = free_for_zlib;
    return real_inflateInit2_(stream, window, version, size);
}

WRAPPED(ssize_t, read, int descriptor, void *bytes, size_t length)
{
    return transfer_fails("read", EIO, &length) ? -1 : real_read(descriptor, bytes, length);
}

WRAPPED(ssize_t, pread64, int descriptor, void *bytes, size_t length, off_t offset)
{
    return transfer_fails("read", EIO, &length) ? -1
                                                : real_pread64(descriptor, bytes, length, offset);
}

WRAPPED(ssize_t, write, int descriptor, const void *bytes, size_t length)
{
    return (descriptor != STDERR_FILENO && step_fails("write", NULL)) ||
                   transfer_fails("write", ENOSPC, &length)
               ? -1
               : real_write(descriptor, bytes, length);
}

/* The tests need the order of the calls, and not the wait. */
WRAPPED(int, fsync, int descriptor)
{
    char link[PATH_MAX];
    char path[PATH_MAX];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return step_fails("store", realpath(link, path)) || fails("store", EIO) ? -1 : 0;
}

WRAPPED(int, rename, const char *from, const char *to)
{
    return step_fails("name", to) ? -1 : real_rename(from, to);
}

WRAPPED(int, unlinkat, int folder, const char *name, int flags)
{
    return step_fails("remove", name) ? -1 : real_unlinkat(folder, name, flags);
}

WRAPPED(int, openat64, int folder, const char *name, int flags, mode_t mode)
{
    return (flags & O_CREAT) && step_fails("create", name)
               ? -1
               : real_openat64(folder, name, flags, mode);
}

/* On a network file system, closing can be the first to report a full disk. */
WRAPPED(int, close, int descriptor)
{
    bool was_written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
    int status = real_close(descriptor);
    return was_written && fails("close", ENOSPC) ? -1 : status;
}

WRAPPED(int, flock, int descriptor, int operation)
{
    if (fails("overtaken", 0) && rename("out.partial", "out") != 0)
        abort();
    return real_flock(descriptor, operation);
}
