#include "base/cpu.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Reads up to two numbers from a small file. What is not there, or is "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char text[PATH_MAX + 32];
    numbers[0] = numbers[1] = 0;
    (void)snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return;
    if (fgets(text, sizeof text, file)) {
        char *rest;
        numbers[0] = strtoll(text, &rest, 10);
        numbers[1] = strtoll(rest, NULL, 10);
    }
    (void)fclose(file);
}

static unsigned quota_of_group(const char *folder)
{
    long long limit[2]; /* run time, and the period that it is for */
    read_numbers(folder, "cpu.max", limit);
    if (limit[0] <= 0) { /* version 1 has a file for each */
        long long period[2];
        read_numbers(folder, "cpu.cfs_quota_us", limit);
        read_numbers(folder, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    if (limit[0] <= 0 || limit[1] <= 0 || limit[0] / limit[1] >= INT_MAX)
        return 0;
    return (unsigned)((limit[0] - 1) / limit[1] + 1);
}

static unsigned tighter(unsigned a, unsigned b)
{
    return a == 0 || (b != 0 && b < a) ? b : a;
}

/* A group is bound by each group above it as well. */
static unsigned quota_along_path(const char *mount, const char *controllers, const char *group)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
    unsigned quota = 0;
    while (strlen(folder) > strlen(mount)) {
        quota = tighter(quota, quota_of_group(folder));
        *strrchr(folder, '/') = '\0';
    }
    return quota;
}

unsigned cpu_quota(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return 0;
    unsigned quota = 0;
    char line[PATH_MAX / 2]; /* number:controllers:group, with no controllers in version 2 */
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        if (*controllers == '\0' || strstr(controllers, "cpu"))
            quota = tighter(quota, quota_along_path(mount, controllers, group));
    }
    (void)fclose(file);
    return quota;
}

unsigned cpu_affinity(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count > 0 ? (unsigned)count : 1;
}

uint64_t cpu_address_space(void)
{
    struct rlimit all;
    struct rlimit data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return UINT64_MAX;
    return all.rlim_cur < data.rlim_cur ? all.rlim_cur : data.rlim_cur;
}

unsigned cpu_within_quota(unsigned processors)
{
    return tighter(processors, cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
}

bool cpu_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

bool cpu_has_avx512(void)
{
#ifdef __x86_64__
    return cpu_has_avx2() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
#else
    return false;
#endif
}

bool cpu_has_fast_pext(void)
{
#ifdef __x86_64__
    return cpu_has_avx2() && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
#else
    return false;
#endif
}
