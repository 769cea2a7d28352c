#include "bench/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/span.h"
#include "io/descriptor.h"
#include "sched/team.h"

/* Copies the value of the first line "key: value" or "key=value" in a file. */
static bool read_entry(const char *path, const char *key, char *value, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    span found = {0};
    char line[256];
    while (found.length == 0 && fgets(line, sizeof line, file)) {
        const char *colon = strpbrk(line, ":=");
        if (colon && span_is(span_trim(span_between(line, colon)), key))
            found = span_trim(span_of(colon + 1));
    }
    (void)fclose(file);
    return found.length > 0 && snprintf(value, size, "%.*s", (int)found.length, found.at) > 0;
}

static const char *printable(span text)
{
    for (char *at = (char *)text.at; at && *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    return text.at;
}

static int cpu_number(const char *key, const char *key_on_arm)
{
    char text[32];
    return read_entry("/proc/cpuinfo", key, text, sizeof text) ||
                   read_entry("/proc/cpuinfo", key_on_arm, text, sizeof text)
               ? (int)strtol(text, NULL, 0)
               : -1;
}

static const char *name_system(const struct utsname *kernel, arena *memory)
{
    char name[128] = "";
    (void)read_entry("/etc/os-release", "PRETTY_NAME", name, sizeof name);
    const char *bare = name + (*name == '"');
    return printable(arena_printf(memory, "%.*s%s%s %s %s", (int)strcspn(bare, "\""), bare,
                                  *name ? ", " : "", kernel->sysname, kernel->release,
                                  kernel->machine));
}

machine_facts describe_machine(arena *memory)
{
    struct utsname kernel = {.machine = "unknown"};
    (void)uname(&kernel);
    char cpu[128];
    bool has_name = read_entry("/proc/cpuinfo", "model name", cpu, sizeof cpu);
    char date[32] = "";
    struct tm now;
    if (gmtime_r(&(time_t){time(NULL)}, &now))
        (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &now);
    double load;
    return (machine_facts){
        .date = arena_copy(memory, span_of(date)).at,
        .system = name_system(&kernel, memory),
#ifdef __clang__
        .compiler = __VERSION__,
#else
        .compiler = "gcc " __VERSION__,
#endif
        .cpu = printable(arena_copy(memory, span_of(has_name ? cpu : kernel.machine))),
        .cpu_family = cpu_number("cpu family", "CPU implementer"),
        .cpu_model = cpu_number("model", "CPU part"),
        .processors = team_processors(),
        .load = getloadavg(&load, 1) == 1 ? load : -1};
}

void machine_append_cpu(const machine_facts *self, buffer *to)
{
    buffer_append_text(to, self->cpu);
    if (self->cpu_family > 0 && self->cpu_model >= 0)
        buffer_printf(to, " (family %d, model %d)", self->cpu_family, self->cpu_model);
    if (self->processors > 0)
        buffer_printf(to, ", %u usable", self->processors);
}

double processor_seconds(void)
{
    struct timespec used = {0};
    (void)clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

void forget_peak_memory(void)
{
#ifdef __GLIBC__
    (void)malloc_trim(0); /* or what an earlier run freed would count again */
#endif
    static const char reset_peak[] = "5"; /* see proc(5) */
    int descriptor = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    (void)write_all(descriptor, reset_peak, sizeof reset_peak - 1);
    (void)close(descriptor);
}

uint64_t peak_memory(void)
{
    char kibibytes[32];
    if (!read_entry("/proc/self/status", "VmHWM", kibibytes, sizeof kibibytes))
        return 0;
    return 1024 * (uint64_t)strtoull(kibibytes, NULL, 10);
}
