#include "core/platform.h"

#include "core/numeric.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#endif
#ifdef __APPLE__
#include <xlocale.h>
#endif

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

int32_t platform_cpu_quota(const char *membership, const char *mount) {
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

#ifdef __linux__

int32_t platform_cpu_count(void) {
    cpu_set_t allowed[8]; /* 8192 CPUs, the most that Linux can be built for */
    const int32_t affinity =
        sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
    const int32_t quota = platform_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN(affinity, quota);
}

uint64_t platform_thread_id(void) {
    return (uint64_t)syscall(SYS_gettid);
}

void platform_prefer_huge_pages(void *memory, size_t size) {
    madvise(memory, size, MADV_HUGEPAGE);
}

int platform_open_unnamed(const char *folder) {
    return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

int platform_name_file(int file, const char *path) {
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

#else /* macOS */

int32_t platform_cpu_count(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (int32_t)MAX(online, 1);
}

uint64_t platform_thread_id(void) {
    uint64_t id = 0;
    pthread_threadid_np(NULL, &id);
    return id;
}

void platform_prefer_huge_pages(void *memory, size_t size) {
    (void)memory, (void)size;
}

int platform_open_unnamed(const char *folder) {
    (void)folder;
    return -1;
}

int platform_name_file(int file, const char *path) {
    (void)file, (void)path;
    return ENOTSUP;
}

#endif

void platform_keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20); /* the most that it accepts */
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

uint64_t platform_changed_ns(const struct stat *status) {
#ifdef __APPLE__
    const struct timespec changed = status->st_ctimespec;
#else
    const struct timespec changed = status->st_ctim;
#endif
    return (uint64_t)changed.tv_sec * 1000000000 + (uint64_t)changed.tv_nsec;
}

const char *platform_error_text(int code, char *buffer, size_t size) {
#ifdef __GLIBC__
    return strerror_r(code, buffer, size);
#else
    return strerror_r(code, buffer, size) == 0 ? buffer : "unknown error";
#endif
}

double platform_strtod(const char *text, char **end) {
    /* glibc and musl keep the C locale ready, so this cannot fail. To macOS, no locale is the C locale. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double number = strtod_l(text, end, plain);
    if (plain)
        freelocale(plain);
    return number;
}
