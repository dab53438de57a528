/* Whole files and their paths. To write one, see brume_file_write. */
#pragma once

#include <brume/image_file.h>

typedef struct file_bytes {
    uint8_t *data; /* followed by a zero byte that `size` does not count; release with free() */
    size_t size;
} file_bytes;

/* Reads a file, or a pipe that the user named, of at most `limit` bytes (BRUME_MAX_FILE_SIZE, or less).
 * Folders and devices are refused. The message starts with the path. On failure `bytes` is zeroed. */
brume_status file_read(const char *path, uint64_t limit, file_bytes *bytes, brume_error *error);

/* Fails with the text for an errno value. */
brume_status file_failure(int code, brume_error *error);

#define UTF8_MARK "\xef\xbb\xbf"
#define GIT_LFS_MARK "version https://git-lfs"

bool bytes_start_with(const uint8_t *bytes, size_t size, const char *start);

/* These two return NULL when memory runs out. Release their result with free(). */
char *path_folder(const char *path);                   /* "a/b.png" gives "a", and "b.png" gives "." */
char *path_join(const char *folder, const char *path); /* `path` alone if it is absolute or folder is "." */

/* The end of `path` from the last dot of its name, or its empty end. */
const char *path_extension(const char *path);

/* Whether the extension is one of `extensions`, such as ".gltf .glb", in any case and any locale. */
bool path_has_extension(const char *path, const char *extensions);
