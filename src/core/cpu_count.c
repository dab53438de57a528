#include "core/cpu_count.h"

#include "core/numeric.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Word `index` of a file, as a number. It is 0 for a missing file, and for a word such as "max". */
static long long read_number(const char *folder, const char *name, int index) {
    char path[PATH_MAX], line[64];
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    long long number = 0;
    char *rest = fgets(line, sizeof line, file);
    for (int word = 0; rest && word <= index; word++)
        number = strtoll(rest, &rest, 10);
    fclose(file);
    return number;
}

static int32_t group_quota(const char *folder, bool unified) {
    const long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return quota > 0 && period > 0 ? (int32_t)MIN((quota - 1) / period + 1, INT32_MAX) : INT32_MAX;
}

/* A group is bound by each of its ancestors. Walking up also finds the quota of a container that is told its
 * path on the host, but has only its own group mounted. */
static int32_t inherited_quota(const char *mount, char *group, bool unified) {
    int32_t tightest = INT32_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s%s%s", mount, unified ? "" : "/cpu", group);
        const int32_t quota = group_quota(folder, unified);
        tightest = MIN(tightest, quota);
    }
    return tightest;
}

static bool names_cpu(char *controllers) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

int32_t cpu_quota(const char *membership, const char *mount) {
    int32_t tightest = INT32_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return tightest;
    /* Each line is "ID:CONTROLLERS:GROUP", with no controllers in v2. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        const bool unified = group && !*controllers;
        if (unified || (group && names_cpu(controllers))) {
            const int32_t quota = inherited_quota(mount, group, unified);
            tightest = MIN(tightest, quota);
        }
    }
    fclose(file);
    return tightest;
}

int32_t cpu_count(void) {
    cpu_set_t allowed[8]; /* 8192 CPUs, the most that Linux can be built for */
    const int32_t affinity =
        sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
    const int32_t quota = cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN(affinity, quota);
}
