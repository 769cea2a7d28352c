#include "bench/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/span.h"
#include "io/descriptor.h"

/* Copies the value of the first line "key: value" in a file. */
static bool read_entry(const char *path, const char *key, char *value, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    span found = {0};
    char line[256];
    while (found.length == 0 && fgets(line, sizeof line, file)) {
        const char *colon = strchr(line, ':');
        if (colon && span_is(span_trim(span_between(line, colon)), key))
            found = span_trim(span_of(colon + 1));
    }
    (void)fclose(file);
    return found.length > 0 && snprintf(value, size, "%.*s", (int)found.length, found.at) > 0;
}

void name_cpu(char *name, size_t size)
{
    struct utsname system;
    if (!read_entry("/proc/cpuinfo", "model name", name, size))
        (void)snprintf(name, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
    for (; *name; name++)
        if (*name < ' ' || *name > '~')
            *name = '?';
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
