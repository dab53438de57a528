/* Questions about the paths on a command line. */
#pragma once

#include <stdbool.h>

bool is_folder(const char *path);
bool is_plain_file(const char *path); /* and not a pipe or a device */

/* Whether two paths lead to one file or folder, through links or not, and even if it is yet to be made. */
bool same_file(const char *path, const char *other);
