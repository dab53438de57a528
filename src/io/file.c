#include "io/file.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIPE_CHUNK = 1 << 16
};

brume_status file_failure(int code, brume_error *error) {
    if (code == ENOMEM)
        return FAIL_MEMORY(error);
    char text[128];
    return FAIL(error, BRUME_ERROR_IO, "%s", platform_error_text(code, text, sizeof text));
}

static brume_status fail_too_large(uint64_t limit, brume_error *error) {
    return FAIL(error, BRUME_ERROR_LIMIT, "the file is larger than the limit of %g MiB",
                (double)limit / (1 << 20));
}

/* Reads to the end. There is always room for one byte more than expected: it shows the end, and then holds
 * the zero. */
static brume_status read_all(int file, size_t expected, uint64_t limit, file_bytes *bytes,
                             brume_error *error) {
    size_t capacity = expected + 1;
    if (!(bytes->data = allocate(capacity, 1)))
        return FAIL_MEMORY(error);
    for (ssize_t count; (count = read(file, bytes->data + bytes->size, capacity - bytes->size)) != 0;) {
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return file_failure(errno, error);
        bytes->size += (size_t)count;
        if (bytes->size > limit)
            return fail_too_large(limit, error);
        if (bytes->size == capacity && !list_grow((void *)&bytes->data, &capacity, capacity + PIPE_CHUNK, 1))
            return FAIL_MEMORY(error);
    }
    bytes->data[bytes->size] = 0;
    return BRUME_OK;
}

static brume_status read_open_file(int file, uint64_t limit, file_bytes *bytes, brume_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return file_failure(errno, error);
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return FAIL(error, BRUME_ERROR_IO, "is a %s, not a file",
                    S_ISDIR(status.st_mode) ? "folder" : "device");
    if ((uint64_t)status.st_size > limit)
        return fail_too_large(limit, error);
    if (fcntl(file, F_SETFL, 0) != 0)
        return file_failure(errno, error);
    return read_all(file, (size_t)status.st_size, limit, bytes, error);
}

brume_status file_read(const char *path, uint64_t limit, file_bytes *bytes, brume_error *error) {
    *bytes = (file_bytes){0};
    /* Opened without blocking, a pipe that nobody writes to reads as empty in place of hanging. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const brume_status status =
        file < 0 ? file_failure(errno, error) : read_open_file(file, limit, bytes, error);
    if (file >= 0)
        close(file);
    if (status != BRUME_OK) {
        free(bytes->data);
        *bytes = (file_bytes){0};
        error_prefix(error, "%s", path);
    }
    return status;
}

bool bytes_start_with(const uint8_t *bytes, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

char *path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, slash == path ? 1 : (size_t)(slash - path)) : strdup(".");
}

char *path_join(const char *folder, const char *path) {
    if (path[0] == '/' || folder[0] == '\0' || strcmp(folder, ".") == 0)
        return strdup(path);
    char *joined;
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return asprintf(&joined, "%s%s%s", folder, separator, path) < 0 ? NULL : joined;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

/* Not strncasecmp: in a Turkish locale, I is not the capital of i. */
static bool equals_lower_case(const char *text, const char *lower, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != lower[i])
            return false;
    return text[length] == '\0';
}

bool path_has_extension(const char *path, const char *extensions) {
    const char *extension = path_extension(path);
    while (*extensions) {
        const size_t length = strcspn(extensions, " ");
        if (equals_lower_case(extension, extensions, length))
            return true;
        extensions += length + strspn(extensions + length, " ");
    }
    return false;
}
