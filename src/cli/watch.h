/* Waiting for one of some files to change. It polls, which works on every system and file system. */
#pragma once

#include "core/memory.h"
#include "io/document/file_stamp.h"

typedef struct watched_file {
    char *path;
    file_stamp stamp;
} watched_file;

/* All zeros is an empty list. */
typedef LIST(watched_file) watch_list;

/* Call it before reading the file, so that no change is missed. Fits brume_document_options.note_file. */
void watch_file(void *list, const char *path);

/* Returns once a file has changed, appeared or gone, and all have been still for a moment. Empties the list.
 */
void watch_wait(watch_list *list);
