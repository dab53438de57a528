#include "cli/paths.h"

#include "io/document/file_stamp.h"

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

bool find_file_key(const char *path, file_key *key) {
    file_stamp found = file_stamp_of(path);
    const char *name = "";
    if (found.inode == 0) {
        const char *slash = strrchr(path, '/');
        name = slash ? slash + 1 : path;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
        found = file_stamp_of(folder);
    }
    *key = (file_key){found.device, found.inode, name};
    return found.inode != 0;
}

int compare_file_keys(const file_key *a, const file_key *b) {
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return strcmp(a->name, b->name);
}

bool same_file(const char *path, const char *other) {
    file_key key, other_key;
    return find_file_key(path, &key) && find_file_key(other, &other_key) &&
           compare_file_keys(&key, &other_key) == 0;
}
