#pragma once

#include <stdint.h>

/* The CPUs that this process may use, by its affinity and its container's quota. At least 1. */
int32_t cpu_count(void);

/* The tightest cgroup quota, v1 or v2, rounded up to whole CPUs; or INT32_MAX when there is none.
 * `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
int32_t cpu_quota(const char *membership, const char *mount);
