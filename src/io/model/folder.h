/* The one way in which a model reaches other files. */
#pragma once

#include "io/model/draft.h"

#include <dirent.h>

typedef enum lookup {
    LOOKUP_FOUND,
    LOOKUP_MISSING, /* or not a regular file, or not to be read */
    LOOKUP_OUTSIDE, /* the model's folder, once links are followed, and the options do not allow that */
} lookup;

typedef struct found_file {
    lookup outcome;
    const char *path;   /* when found; lives as long as the draft */
    size_t size;        /* the same */
    brume_error reason; /* otherwise; does not repeat the name */
} found_file;

/* Looks for `name`, a path from the model's folder with either kind of slash. Running out of memory is the
 * only outcome that fails the draft. */
found_file folder_find(draft *work, const char *name);

/* Lists a folder under the same rules. NULL if it cannot be. */
DIR *folder_open(draft *work, const char *name);

/* A found file's path from the model's folder, or the whole path if it is outside. */
const char *folder_relative(const draft *work, const char *path);

/* Reads a file into memory that lives as long as the draft, and adds it to the budget. */
file_bytes folder_read(draft *work, const char *path);

/* Adds a file as an image. One that was not found is a warning, and gives NONE. */
int32_t folder_add_image(draft *work, const char *name, const found_file *file);
