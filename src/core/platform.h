/* All that is particular to one system or C library. Other files keep to what Linux with glibc, Linux with
 * musl and macOS share: POSIX 2008, with asprintf, memmem and strsep. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* The CPUs that this process may use, by its affinity and its container's quota. At least 1. */
int32_t platform_cpu_count(void);

/* The tightest cgroup quota, v1 or v2, rounded up to whole CPUs; or INT32_MAX when there is none.
 * `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
int32_t platform_cpu_quota(const char *membership, const char *mount);

/* No two running threads on this machine share one. */
uint64_t platform_thread_id(void);

/* A hint for memory that starts and ends on a huge page. */
void platform_prefer_huge_pages(void *memory, size_t size);

/* A hint for the whole process, so never for a library: large blocks that are freed will be wanted again. */
void platform_keep_freed_memory(void);

/* Opens a file in `folder` for writing, which vanishes unless it is given a name. Returns -1 where the system
 * or the file system has no such files. */
int platform_open_unnamed(const char *folder);

/* Gives it that name. Returns 0 or an errno value, which is EEXIST when the name is taken. */
int platform_name_file(int file, const char *path);

/* When a file's inode last changed, in nanoseconds. */
uint64_t platform_changed_ns(const struct stat *status);

/* strerror for any thread. The result may or may not be in `buffer`. */
const char *platform_error_text(int code, char *buffer, size_t size);

/* strtod with a decimal point, whatever the program's locale. */
double platform_strtod(const char *text, char **end);
