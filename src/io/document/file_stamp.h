/* Telling files apart, and noticing that one has changed, without reading them. */
#pragma once

#include "core/platform.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* All zeros when there is no such file. */
typedef struct file_stamp {
    uint64_t device, inode, size;
    uint64_t changed_ns; /* the inode's time, since a copy or an archive may set back the content's */
} file_stamp;

static inline file_stamp file_stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_stamp){0};
    return (file_stamp){(uint64_t)status.st_dev, status.st_ino, (uint64_t)status.st_size,
                        platform_changed_ns(&status)};
}

static inline bool is_same_file(file_stamp a, file_stamp b) {
    return a.device == b.device && a.inode == b.inode;
}

static inline bool is_unchanged(file_stamp a, file_stamp b) {
    return is_same_file(a, b) && a.size == b.size && a.changed_ns == b.changed_ns;
}
