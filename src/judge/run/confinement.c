#include "judge/run/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glob.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "io/folders.h"

/* Old headers lack these. Calls since Linux 5.1 have one number on every processor. */
enum {
    CALL_IO_URING_SETUP = 425,
    CALL_CLOSE_RANGE = 436,
    CALL_OPENAT2 = 437,
    CALL_LANDLOCK_CREATE_RULESET = 444,
    CALL_LANDLOCK_ADD_RULE = 445,
    CALL_LANDLOCK_RESTRICT_SELF = 446,
    CALL_FCHMODAT2 = 452,
    FIRST_UNKNOWN_CALL = 463 /* setxattrat; the calls of x32 are higher too */
};

enum {
    ACCESS_EXECUTE = 1 << 0,
    ACCESS_WRITE_FILE = 1 << 1,
    ACCESS_READ_FILE = 1 << 2,
    ACCESS_READ_DIR = 1 << 3,
    ACCESS_OF_VERSION_1 = (1 << 13) - 1,
    ACCESS_REFER = 1 << 13,    /* version 2 */
    ACCESS_TRUNCATE = 1 << 14, /* version 3 */
    SCOPE_SIGNAL = 1 << 1      /* version 6 */
};

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE 0
#endif

static long landlock_version(void)
{
    return syscall(CALL_LANDLOCK_CREATE_RULESET, NULL, 0UL, 1UL);
}

bool confinement_check(failure *why)
{
    return (ARCHITECTURE != 0 && landlock_version() > 0) ||
           fail(why, FAILURE_SYSTEM,
                "cannot confine the solutions: that takes Landlock (Linux 5.13, on x86-64 or "
                "AArch64), which is missing or turned off here; name a sandbox with --wrapper, or "
                "give --unconfined if you trust them");
}

static const char *next_path(const buffer *list, const char *previous)
{
    size_t at = previous ? (size_t)(previous - list->bytes) + strlen(previous) + 1 : 0;
    return at < list->length ? list->bytes + at : NULL;
}

static bool is_listed(const buffer *list, const char *path)
{
    for (const char *each = NULL; (each = next_path(list, each));)
        if (strcmp(each, path) == 0)
            return true;
    return false;
}

static void add_once(buffer *list, const char *path)
{
    if (!is_listed(list, path))
        (void)buffer_append(list, path, strlen(path) + 1);
}

static bool is_readable(const confinement *self, const char *path)
{
    for (const char *each = NULL; (each = next_path(&self->readable, each));)
        if (path_is_at_or_below(path, each))
            return true;
    return false;
}

static bool holds_hidden(const confinement *self, const char *folder)
{
    for (const char *each = NULL; (each = next_path(&self->hidden, each));)
        if (path_is_below(each, folder))
            return true;
    return false;
}

void confinement_hide(confinement *self, const char *folder)
{
    char real[PATH_MAX];
    if (realpath(folder, real))
        add_once(&self->hidden, real);
}

/* Landlock cannot deny, so a folder with a hidden one below it is allowed entry by entry. */
static void allow(confinement *self, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real) || is_readable(self, real))
        return;
    FTS *walk = fts_open((char *[]){real, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    self->readable.failed |= !walk;
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        bool is_hidden = entry->fts_level > 0 && is_listed(&self->hidden, entry->fts_path);
        if (!is_hidden && holds_hidden(self, entry->fts_path)) {
            add_once(&self->listable, entry->fts_path);
            continue;
        }
        (void)fts_set(walk, entry, FTS_SKIP);
        if (!is_hidden && is_one_of((char)entry->fts_info, (char[]){FTS_D, FTS_F, FTS_DEFAULT, 0}))
            add_once(&self->readable, entry->fts_path);
    }
    if (walk)
        (void)fts_close(walk);
}

static void allow_matches(confinement *self, span prefix, const char *pattern)
{
    buffer whole = {0};
    for (size_t i = 0; i < prefix.length; i++)
        buffer_printf(&whole, "%s%c", is_one_of(prefix.at[i], "*?[]{},\\") ? "\\" : "",
                      prefix.at[i]);
    glob_t found = {0};
    self->readable.failed |= !buffer_printf(&whole, "/%s", pattern) ||
                             glob(whole.bytes, GLOB_BRACE, NULL, &found) == GLOB_NOSPACE;
    for (size_t i = 0; i < found.gl_pathc; i++)
        allow(self, found.gl_pathv[i]);
    globfree(&found);
    buffer_free(&whole);
}

/* Not share/ or etc/, since a prefix may be ~/.local. */
#define INSTALLED "{bin,lib,lib32,lib64,libexec,include,*-linux-*,conf,pyvenv.cfg,ssl/openssl.cnf}"

/* Returns false after the last folder of a list such as PATH. One that is relative becomes "". */
static bool take_folder(const char **list, char real[PATH_MAX])
{
    if (!*list || **list == '\0')
        return false;
    char named[PATH_MAX];
    size_t length = strcspn(*list, ":");
    (void)snprintf(named, sizeof named, "%.*s", (int)length, *list);
    *list += length + ((*list)[length] == ':');
    if (*named != '/' || !realpath(named, real))
        *real = '\0';
    return true;
}

void confinement_allow_system(confinement *self)
{
    static const char *const patterns[] = {
        "{sbin,usr/sbin,usr/share,usr/local/share,nix/store,gnu/store,home/linuxbrew/.linuxbrew}",
        "etc/{ld.so.*,ld-musl*,localtime,passwd,group,nsswitch.conf,java*,python*,clang}",
        "etc/{ssl/openssl.cnf,pki/tls/openssl.*,crypto-policies}",
        "{proc,sys/devices/system/cpu,sys/fs/cgroup,sys/kernel/mm,dev/zero,dev/random,dev/urandom}",
    };
    allow_matches(self, span_of(""), "{.,usr,usr/local}/" INSTALLED);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        allow_matches(self, span_of(""), patterns[i]);
    char folder[PATH_MAX];
    for (const char *list = getenv("LD_LIBRARY_PATH"); take_folder(&list, folder);)
        confinement_allow_toolchain(self, folder);
}

/* Returns the length of what stands before the last bin/ or lib/ of a path; 0 if there is none. */
static size_t prefix_length(const char *path)
{
    static const char *const folders[] = {"bin", "lib", "lib64", "libexec"};
    size_t length = 0;
    for (const char *at = path; (at = strchr(at, '/')); at++)
        if (span_find((span){at + 1, strcspn(at + 1, "/")}, folders, COUNT_OF(folders)) >= 0)
            length = (size_t)(at - path);
    return length;
}

/* A virtual environment has one prefix by its link, and another where that leads. */
void confinement_allow_toolchain(confinement *self, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0)
        return;
    const char *const spellings[] = {path, real};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (prefix_length(spellings[i]) > 0)
            allow_matches(self, (span){spellings[i], prefix_length(spellings[i])}, INSTALLED);
    if (S_ISREG(status.st_mode))
        allow(self, real);
}

void confinement_prefer(confinement *self, const char *program)
{
    if (!span_starts_with(span_of(program), "/usr/"))
        buffer_printf(&self->search_path, "%.*s:", (int)(strrchr(program, '/') - program), program);
}

bool confinement_finish(confinement *self, failure *why)
{
    char folder[PATH_MAX];
    for (const char *list = getenv("PATH"); take_folder(&list, folder);)
        if (is_readable(self, folder))
            buffer_printf(&self->search_path, "%s:", folder);
    return (buffer_printf(&self->search_path, "/usr/bin:/bin") && !self->search_path.failed &&
            !self->hidden.failed && !self->listable.failed && !self->readable.failed) ||
           fail_memory(why);
}

/* What has gone since it was listed needs no rule. */
static bool add_rule(int ruleset, const char *path, uint64_t access)
{
    enum { PATH_BENEATH = 1 };
    struct __attribute__((packed)) {
        uint64_t access;
        int32_t descriptor;
    } rule = {access, open(path, O_PATH | O_CLOEXEC)};
    struct stat status;
    if (rule.descriptor < 0)
        return errno == ENOENT || errno == EACCES;
    if (fstat(rule.descriptor, &status) == 0 && S_ISDIR(status.st_mode))
        rule.access |= ACCESS_READ_DIR;
    return syscall(CALL_LANDLOCK_ADD_RULE, ruleset, PATH_BENEATH, &rule, 0U) == 0 &&
           close(rule.descriptor) == 0;
}

static bool restrict_files(const confinement *self, const char *folder, const char *program,
                           const char *input)
{
    long version = landlock_version();
    uint64_t all = ACCESS_OF_VERSION_1 | (version >= 2 ? ACCESS_REFER : 0) |
                   (version >= 3 ? ACCESS_TRUNCATE : 0);
    const uint64_t handled[] = {all, 0 /* of the network */, version >= 6 ? SCOPE_SIGNAL : 0};
    int ruleset = (int)syscall(CALL_LANDLOCK_CREATE_RULESET, handled, sizeof handled, 0U);
    bool is_made = ruleset >= 0 && add_rule(ruleset, folder, all) &&
                   add_rule(ruleset, "/dev/null", ACCESS_READ_FILE | ACCESS_WRITE_FILE) &&
                   add_rule(ruleset, input, ACCESS_READ_FILE) && /* for /dev/stdin */
                   add_rule(ruleset, program, ACCESS_READ_FILE | ACCESS_EXECUTE);
    for (const char *each = NULL; is_made && (each = next_path(&self->readable, each));)
        is_made = add_rule(ruleset, each, ACCESS_READ_FILE | ACCESS_EXECUTE);
    for (const char *each = NULL; is_made && (each = next_path(&self->listable, each));)
        is_made = add_rule(ruleset, each, ACCESS_READ_DIR);
    return is_made && syscall(CALL_LANDLOCK_RESTRICT_SELF, ruleset, 0U) == 0;
}

/* A call is refused if the masked half of an argument has this value, or with `unless` any other.
 * So one with only a number is always refused. */
typedef struct refusal {
    uint32_t call;
    uint32_t half; /* twice the argument's index, plus 1 for its high bits */
    uint32_t mask;
    uint32_t value;
    bool unless;
} refusal;

#define ALWAYS(number)   \
    {                    \
        .call = (number) \
    }
#define UNLESS_ZERO(number, at)             \
    {                                       \
        (number), (at), UINT32_MAX, 0, true \
    }

/* Landlock lets a file be opened for neither reading nor writing, and before its version 3 lets one
 * be emptied as it is opened for reading. */
#define ODD_OPENINGS(number, at)                                       \
    {(number), (at), O_ACCMODE, O_ACCMODE, false},                     \
    {                                                                  \
        (number), (at), O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, false \
    }

/* clang-format off */
static const refusal refusals[] = {
    /* Connections. A pair of streams, which Node uses as a pipe, leads nowhere else. */
    ALWAYS(SYS_socket), {SYS_socketpair, 2, 0xF, SOCK_STREAM, true}, ALWAYS(CALL_IO_URING_SETUP),
    /* Files. As `touch` needs, one that is open may still get the present time. */
    ALWAYS(SYS_fchmod), ALWAYS(SYS_fchmodat), ALWAYS(CALL_FCHMODAT2), ALWAYS(SYS_fchown),
    ALWAYS(SYS_fchownat), ALWAYS(SYS_setxattr), ALWAYS(SYS_lsetxattr), ALWAYS(SYS_fsetxattr),
    ALWAYS(SYS_removexattr), ALWAYS(SYS_lremovexattr), ALWAYS(SYS_fremovexattr),
    ALWAYS(SYS_truncate), ALWAYS(SYS_open_by_handle_at), ALWAYS(CALL_OPENAT2),
    UNLESS_ZERO(SYS_utimensat, 2), UNLESS_ZERO(SYS_utimensat, 3), UNLESS_ZERO(SYS_utimensat, 4),
    UNLESS_ZERO(SYS_utimensat, 5), ODD_OPENINGS(SYS_openat, 4),
    {SYS_ioctl, 2, 0xFF00, 'f' << 8, false}, {SYS_ioctl, 2, 0xFF00, 'X' << 8, false}, /* chattr */
#ifdef __x86_64__
    ALWAYS(SYS_chmod), ALWAYS(SYS_chown), ALWAYS(SYS_lchown), ALWAYS(SYS_utime), ALWAYS(SYS_utimes),
    ALWAYS(SYS_futimesat), ODD_OPENINGS(SYS_open, 2),
#endif
    /* The limits and priorities of other processes */
    UNLESS_ZERO(SYS_prlimit64, 0), UNLESS_ZERO(SYS_sched_setaffinity, 0),
    UNLESS_ZERO(SYS_sched_setscheduler, 0), UNLESS_ZERO(SYS_sched_setparam, 0),
    UNLESS_ZERO(SYS_sched_setattr, 0), ALWAYS(SYS_setpriority), ALWAYS(SYS_ioprio_set),
    /* What the user's processes share without a file */
    ALWAYS(SYS_keyctl), ALWAYS(SYS_add_key), ALWAYS(SYS_request_key), ALWAYS(SYS_shmget),
    ALWAYS(SYS_shmat), ALWAYS(SYS_shmctl), ALWAYS(SYS_msgget), ALWAYS(SYS_msgsnd),
    ALWAYS(SYS_msgrcv), ALWAYS(SYS_msgctl), ALWAYS(SYS_semget), ALWAYS(SYS_semop),
    ALWAYS(SYS_semtimedop), ALWAYS(SYS_semctl), ALWAYS(SYS_mq_open), ALWAYS(SYS_mq_unlink),
};
/* clang-format on */

#define STEP(code, value) ((struct sock_filter)BPF_STMT(code, value))
#define LOAD(field, more) \
    STEP(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + (more))
#define SKIP(test, value, if_so, if_not) \
    ((struct sock_filter)BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_so, if_not))
#define REFUSE(error) STEP(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))

static bool restrict_calls(void)
{
    enum { KEEP_SPECULATION = 1 << 2 }; /* or some kernels slow the solution down */
    struct sock_filter steps[7 + 6 * COUNT_OF(refusals)] = {
        LOAD(arch, 0), SKIP(BPF_JEQ, ARCHITECTURE, 1, 0),       REFUSE(ENOSYS),
        LOAD(nr, 0),   SKIP(BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1), REFUSE(ENOSYS)};
    unsigned short count = 6;
    for (const refusal *each = refusals; each < refusals + COUNT_OF(refusals); each++) {
        steps[count++] = SKIP(BPF_JEQ, each->call, 0, each->mask ? 5 : 1);
        if (each->mask) {
            steps[count++] = LOAD(args, each->half * (uint32_t)sizeof(uint32_t));
            steps[count++] = STEP(BPF_ALU | BPF_AND | BPF_K, each->mask);
            steps[count++] = SKIP(BPF_JEQ, each->value, each->unless, !each->unless);
        }
        steps[count++] = REFUSE(EPERM);
        if (each->mask)
            steps[count++] = LOAD(nr, 0);
    }
    steps[count++] = STEP(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, KEEP_SPECULATION,
                   &(struct sock_fprog){count, steps}) == 0;
}

/* Root may still read a toolchain in another user's home. Landlock says what can be read. */
static bool drop_capabilities(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {{0}};
    if (syscall(SYS_capget, &header, sets) != 0)
        return false;
    uint32_t kept = sets[0].effective & 1U << CAP_DAC_READ_SEARCH;
    return syscall(SYS_capset, &header,
                   (struct __user_cap_data_struct[2]){{.effective = kept, .permitted = kept}}) == 0;
}

static bool clean_environment(const confinement *self, const char *folder)
{
    const char *libraries = getenv("LD_LIBRARY_PATH"); /* clearenv frees no text */
    return clearenv() == 0 && setenv("PATH", self->search_path.bytes, 1) == 0 &&
           setenv("HOME", folder, 1) == 0 && setenv("LANG", "C.UTF-8", 1) == 0 &&
           (!libraries || setenv("LD_LIBRARY_PATH", libraries, 1) == 0);
}

bool confinement_enter(const confinement *self, const char *folder, const char *program,
                       const char *input)
{
    enum { ON_EXEC = 1 << 2 };
    return !self->is_on || (clean_environment(self, folder) &&
                            prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0 &&
                            syscall(CALL_CLOSE_RANGE, STDERR_FILENO + 1, ~0U, ON_EXEC) == 0 &&
                            restrict_files(self, folder, program, input) && drop_capabilities() &&
                            restrict_calls());
}

void confinement_free(confinement *self)
{
    buffer_free(&self->hidden);
    buffer_free(&self->listable);
    buffer_free(&self->readable);
    buffer_free(&self->search_path);
}
