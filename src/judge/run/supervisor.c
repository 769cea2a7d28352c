#include "judge/run/supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"
#include "io/descriptor.h"
#include "io/folders.h"

typedef struct process_facts {
    pid_t pid;
    pid_t parent;
    uint64_t ticks; /* with those of the children that it has waited for */
    uint64_t pages;
    bool is_runnable; /* its first thread */
} process_facts;

static void adopt_orphans(void)
{
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1UL);
}

/* The fields are numbered as in proc(5). The second, a name in brackets, may hold anything. */
static bool read_facts(int proc, const char *pid, process_facts *facts)
{
    enum { STATE = 3, PARENT = 4, FIRST_TIME = 14, LAST_TIME = 17, RESIDENT = 24 };
    char text[1024];
    (void)snprintf(text, sizeof text, "%s/stat", pid);
    int file = openat(proc, text, O_RDONLY | O_CLOEXEC);
    ssize_t length = file >= 0 ? read(file, text, sizeof text - 1) : 0;
    if (file >= 0)
        (void)close(file);
    text[length > 0 ? length : 0] = '\0';
    *facts = (process_facts){.pid = (pid_t)strtol(pid, NULL, 10)};
    const char *at = strrchr(text, ')');
    for (int field = STATE; at && field <= RESIDENT && (at = strchr(at, ' ')); field++) {
        uint64_t value = strtoull(++at, NULL, 10);
        facts->is_runnable |= field == STATE && *at == 'R';
        facts->parent = field == PARENT ? (pid_t)value : facts->parent;
        facts->ticks += field >= FIRST_TIME && field <= LAST_TIME ? value : 0;
        facts->pages = value;
    }
    return at != NULL;
}

/* Leaves the descendants at the start of `all`, and returns how many they are. Without memory it
 * finds fewer, and the caller asks again. */
static size_t find_descendants(buffer *all)
{
    DIR *proc = opendir("/proc");
    process_facts facts;
    for (const struct dirent *entry; proc && (entry = readdir(proc));)
        if (is_digit(*entry->d_name) && read_facts(dirfd(proc), entry->d_name, &facts))
            (void)buffer_append(all, &facts, sizeof facts);
    if (proc)
        (void)closedir(proc);

    process_facts *each = (process_facts *)all->bytes;
    size_t found = 0;
    for (size_t done = 0; done <= found; done++) {
        pid_t parent = done == 0 ? getpid() : each[done - 1].pid;
        for (size_t i = found; i < all->length / sizeof facts; i++) {
            if (each[i].parent != parent)
                continue;
            facts = each[i];
            each[i] = each[found];
            each[found++] = facts;
        }
    }
    return found;
}

static bool has_children(void)
{
    siginfo_t ignored;
    return waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

process_usage descendants_usage(void)
{
    buffer all = {0};
    process_usage usage = {.processes = has_children() ? find_descendants(&all) : 0};
    for (size_t i = 0; i < usage.processes; i++) {
        const process_facts *each = (const process_facts *)all.bytes + i;
        usage.seconds += (double)each->ticks / (double)sysconf(_SC_CLK_TCK);
        usage.memory += each->pages * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    buffer_free(&all);
    struct rusage ended = {0};
    (void)getrusage(RUSAGE_CHILDREN, &ended);
    usage.seconds += (double)(ended.ru_utime.tv_sec + ended.ru_stime.tv_sec) +
                     (double)(ended.ru_utime.tv_usec + ended.ru_stime.tv_usec) / 1e6;
    return usage;
}

static bool has_runnable_thread(pid_t pid)
{
    char path[sizeof "/proc/-2147483648/task"];
    (void)snprintf(path, sizeof path, "/proc/%d/task", (int)pid);
    DIR *threads = opendir(path);
    process_facts facts = {0};
    for (const struct dirent *entry; threads && !facts.is_runnable && (entry = readdir(threads));)
        if (is_digit(*entry->d_name))
            (void)read_facts(dirfd(threads), entry->d_name, &facts);
    if (threads)
        (void)closedir(threads);
    return facts.is_runnable;
}

bool descendants_are_runnable(void)
{
    buffer all = {0};
    bool is_any = false;
    for (size_t i = 0, count = find_descendants(&all); i < count && !is_any; i++)
        is_any = has_runnable_thread(((const process_facts *)all.bytes)[i].pid);
    buffer_free(&all);
    return is_any;
}

/* One that may not be killed, such as a wrapper's under sudo, is given up after a while. */
void descendants_end(void)
{
    enum { MOST_ROUNDS = 5000, MICROSECONDS_A_ROUND = 1000 };
    for (int round = 0; round < MOST_ROUNDS; round++) {
        pid_t ended;
        while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
            ;
        if (ended < 0)
            return;
        buffer all = {0};
        for (size_t i = 0, count = find_descendants(&all); i < count; i++)
            (void)kill(((const process_facts *)all.bytes)[i].pid, SIGKILL);
        buffer_free(&all);
        (void)usleep(MICROSECONDS_A_ROUND);
    }
}

/* In memory that both processes share. */
typedef struct supervisor_reply {
    char folder[PATH_MAX];
    bool is_done;
    grade graded;
    failure why;
} supervisor_reply;

#define ORPHANED SIGUSR2

sigset_t supervisor_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t set;
    (void)sigemptyset(&set);
    (void)sigaddset(&set, SIGCHLD);
    (void)sigaddset(&set, ORPHANED);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction now;
        if (sigaction(numbers[i], NULL, &now) == 0 && now.sa_handler != SIG_IGN)
            (void)sigaddset(&set, numbers[i]);
    }
    return set;
}

bool supervisor_check_signals(failure *why)
{
    sigset_t ending = supervisor_signals();
    sigset_t pending;
    (void)sigdelset(&ending, SIGCHLD);
    return sigpending(&pending) != 0 || sigandset(&ending, &ending, &pending) != 0 ||
           sigisemptyset(&ending) ||
           fail(why, FAILURE_SYSTEM, "interrupted; the output is incomplete");
}

static _Noreturn void supervise(supervisor_reply *reply, pid_t parent, int orphan_signal,
                                supervisor_task task, void *context)
{
    adopt_orphans();
    (void)prctl(PR_SET_PDEATHSIG, (unsigned long)orphan_signal);
    if (getppid() == parent)
        reply->is_done = task(context, reply->folder, &reply->graded, &reply->why);
    descendants_end();
    remove_folder(reply->folder);
    _exit(0);
}

static bool fork_supervisor(supervisor *self, const char *parent_folder, int orphan_signal,
                            supervisor_task task, void *context, failure *why)
{
    if (!supervisor_check_signals(why))
        return false;
    supervisor_reply *reply =
        mmap(NULL, sizeof *reply, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (reply == MAP_FAILED)
        return fail_memory(why);
    pid_t parent = getpid();
    errno = ENAMETOOLONG;
    bool has_folder = (snprintf(reply->folder, sizeof reply->folder, "%s/treecolor-XXXXXX",
                                parent_folder) < PATH_MAX &&
                       mkdtemp(reply->folder)) ||
                      fail_errno(why, "cannot make a temporary folder in %s", parent_folder);
    pid_t pid = has_folder ? fork() : -1;
    if (pid == 0)
        supervise(reply, parent, orphan_signal, task, context);
    if (pid > 0) {
        *self = (supervisor){pid, reply};
        return true;
    }
    fail_errno(why, "cannot start a process");
    if (has_folder)
        (void)rmdir(reply->folder);
    (void)munmap(reply, sizeof *reply);
    return false;
}

bool supervisor_start(supervisor *self, const char *parent_folder, supervisor_task task,
                      void *context, failure *why)
{
    return fork_supervisor(self, parent_folder, ORPHANED, task, context, why) && self->reply;
}

bool supervisor_finish(supervisor *self, grade *graded, failure *why)
{
    const supervisor_reply *reply = self->reply;
    bool is_done = reply->is_done;
    *graded = reply->graded;
    if (!is_done && reply->why.kind != FAILURE_NONE)
        fail(why, reply->why.kind, "%s", reply->why.message);
    if (!is_done)
        fail(why, FAILURE_SYSTEM,
             "a process of the judge was killed, perhaps by a solution; --wrapper can keep them "
             "apart");
    (void)munmap(self->reply, sizeof *reply);
    *self = (supervisor){0};
    return is_done;
}

bool supervisor_call(const char *parent_folder, supervisor_task task, void *context, grade *graded,
                     failure *why)
{
    supervisor one = {0};
    if (!supervisor_start(&one, parent_folder, task, context, why))
        return false;
    (void)waitpid(one.pid, NULL, 0);
    return supervisor_finish(&one, graded, why);
}

/* A signal that ends the run stays pending, so that the program can tell who sent it. */
static void wait_unless_interrupted(pid_t child, failure *why)
{
    sigset_t signals = supervisor_signals();
    sigset_t child_ended;
    (void)sigemptyset(&child_ended);
    (void)sigaddset(&child_ended, SIGCHLD);
    struct pollfd notices = {signalfd(-1, &signals, SFD_CLOEXEC), POLLIN, 0};
    if (notices.fd < 0) {
        fail_errno(why, "cannot wait for signals");
        return;
    }
    while (waitpid(child, NULL, WNOHANG) == 0 && supervisor_check_signals(why)) {
        (void)poll(&notices, 1, -1);
        (void)sigtimedwait(&child_ended, NULL, &(struct timespec){0});
    }
    (void)close(notices.fd);
}

bool supervisor_call_judge(supervisor_task task, void *context, grade *graded, failure *why)
{
    char folder[PATH_MAX];
    if (!realpath(temporary_folder(), folder))
        return fail_errno(why, "cannot use %s (TMPDIR names another place)", temporary_folder());
    sigset_t signals = supervisor_signals();
    (void)signal(SIGCHLD, SIG_DFL);
    (void)sigprocmask(SIG_BLOCK, &signals, NULL);
    adopt_orphans();
    supervisor judge = {0};
    if (!fork_supervisor(&judge, folder, SIGKILL, task, context, why) || !judge.reply)
        return false;
    wait_unless_interrupted(judge.pid, why);
    descendants_end();
    remove_folder(judge.reply->folder);
    return supervisor_finish(&judge, graded, why) && why->kind == FAILURE_NONE;
}
