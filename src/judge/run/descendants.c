#include "judge/run/descendants.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"

typedef struct process_facts {
    pid_t pid;
    pid_t parent;
    uint64_t ticks; /* with those of the children that it has waited for */
    uint64_t pages;
} process_facts;

void adopt_orphans(void)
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
