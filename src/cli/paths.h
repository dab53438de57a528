/* Questions about the paths on a command line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool is_folder(const char *path);
bool is_plain_file(const char *path); /* and not a pipe or a device */

/* Whether two paths lead to one file or folder, through links or not, and even if it is yet to be made. */
bool same_file(const char *path, const char *other);

/* A file is known by its inode, and one that is yet to be made by its folder's inode and its name. */
typedef struct file_key {
    uint64_t device, inode;
    const char *name; /* points into the path */
} file_key;

/* False when there is not even the folder. */
bool find_file_key(const char *path, file_key *key);
int compare_file_keys(const file_key *a, const file_key *b);
