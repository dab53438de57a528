#include "cli/paths.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* A file is known by its inode, and one that is yet to be made by its folder's inode and its name. */
static bool identify(const char *path, struct stat *status, const char **name) {
    *name = "";
    if (stat(path, status) == 0)
        return true;
    const char *slash = strrchr(path, '/');
    *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(*name - path), path);
    return stat(folder, status) == 0;
}

bool same_file(const char *path, const char *other) {
    struct stat status, other_status;
    const char *name, *other_name;
    return identify(path, &status, &name) && identify(other, &other_status, &other_name) &&
           status.st_dev == other_status.st_dev && status.st_ino == other_status.st_ino &&
           strcmp(name, other_name) == 0;
}
