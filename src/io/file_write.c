/* Outputs appear whole or not at all: the bytes go to a new file, which then takes the name in one step. */
#include "io/file.h"

#include "core/arguments.h"
#include "core/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The static functions here return 0 or an errno value. */

enum {
    MAX_LINKS = 40
};

typedef struct destination {
    char *path, *folder; /* with symbolic links followed; NULL for a stream */
    bool exists;
    struct stat old;
    int standard_stream; /* the descriptor that the path stands for, or -1 */
} destination;

/* Not realpath, since a link may point to a file that is yet to be made. */
static int follow_links(const char *path, destination *to) {
    to->path = strdup(path);
    for (int links = 0; links < MAX_LINKS; links++) {
        free(to->folder);
        to->folder = to->path ? path_folder(to->path) : NULL;
        if (!to->folder)
            return ENOMEM;
        char target[PATH_MAX];
        const ssize_t length = readlink(to->path, target, sizeof target - 1);
        if (length < 0)
            return 0;
        target[length] = '\0';
        free(to->path);
        to->path = path_join(to->folder, target);
    }
    return ELOOP;
}

/* /dev/stdout may lead to a plain file that the shell holds open, and that must not be swapped. */
static int find_standard_stream(const struct stat *file) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat held;
        if (fstat(stream, &held) == 0 && held.st_dev == file->st_dev && held.st_ino == file->st_ino)
            return stream;
    }
    return -1;
}

static int find_destination(const char *path, destination *to) {
    *to = (destination){.standard_stream = -1};
    to->exists = stat(path, &to->old) == 0;
    if (!to->exists && (errno != ENOENT || path[0] == '\0'))
        return errno;
    if (to->exists) {
        if (S_ISDIR(to->old.st_mode))
            return EISDIR;
        to->standard_stream = find_standard_stream(&to->old);
        if (to->standard_stream >= 0)
            return 0;
        if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
            return errno;
        if (!S_ISREG(to->old.st_mode))
            return 0;
    }
    const int code = follow_links(path, to);
    return code == 0 && faccessat(AT_FDCWD, to->folder, W_OK | X_OK, AT_EACCESS) != 0 ? errno : code;
}

static int write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        const ssize_t count = write(file, bytes, size);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return errno;
        bytes += count;
        size -= (size_t)count;
    }
    return 0;
}

/* A network file system may report a full disk only here. */
static int close_after(int file, int code) {
    return close(file) != 0 && code == 0 ? errno : code;
}

static int write_stream(const char *path, const destination *to, const void *bytes, size_t size) {
    if (to->standard_stream >= 0)
        return write_all(to->standard_stream, bytes, size);
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : close_after(file, write_all(file, bytes, size));
}

/* A file that has no name until it is whole leaves nothing behind after a kill. */
static int create_unnamed(const destination *to, const char *name, const void *bytes, size_t size) {
    const int file = platform_open_unnamed(to->folder);
    if (file < 0)
        return ENOTSUP;
    int code =
        to->exists && fchmod(file, to->old.st_mode & 0777) != 0 ? ENOTSUP : write_all(file, bytes, size);
    if (code == 0 && (code = platform_name_file(file, name)) != 0 && code != EEXIST)
        code = ENOTSUP;
    return close_after(file, code);
}

/* For file systems that have no unnamed files, such as NFS. Some have no permissions to keep either. */
static int create_named(const destination *to, const char *name, const void *bytes, size_t size) {
    const int file = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    if (to->exists)
        fchmod(file, to->old.st_mode & 0777);
    return close_after(file, write_all(file, bytes, size));
}

static int replace_file(const destination *to, const void *bytes, size_t size) {
    int code = to->exists ? EEXIST : create_unnamed(to, to->path, bytes, size);
    if (code != EEXIST && code != ENOTSUP)
        return code;
    /* A link cannot replace a file, but a rename can. Other machines may be trying the same names. */
    for (unsigned attempt = 0;; attempt++) {
        char *name;
        if (asprintf(&name, "%s/.brume-%" PRIu64 "-%u.tmp", to->folder, platform_thread_id(), attempt) < 0)
            return ENOMEM;
        code = create_unnamed(to, name, bytes, size);
        if (code == ENOTSUP)
            code = create_named(to, name, bytes, size);
        if (code == 0 && rename(name, to->path) != 0)
            code = errno;
        if (code != 0 && code != EEXIST)
            unlink(name);
        free(name);
        if (code != EEXIST)
            return code;
    }
}

static brume_status finish(const char *path, destination *to, int code, brume_error *error) {
    brume_status status = BRUME_OK;
    if (code == ENOENT && to->folder)
        status = FAIL(error, BRUME_ERROR_IO, "the folder %s does not exist", to->folder);
    else if (code != 0)
        status = file_failure(code, error);
    if (status != BRUME_OK)
        error_prefix(error, "cannot write %s", path);
    free(to->path);
    free(to->folder);
    return status;
}

brume_status brume_file_check(const char *path, brume_error *error) {
    REQUIRE(path, error);
    destination to;
    const int code = find_destination(path, &to);
    return finish(path, &to, code, error);
}

brume_status brume_file_write(const char *path, const void *bytes, size_t size, brume_error *error) {
    REQUIRE(path, error);
    if (size)
        REQUIRE(bytes, error);
    destination to;
    int code = find_destination(path, &to);
    if (code == 0)
        code = to.path ? replace_file(&to, bytes, size) : write_stream(path, &to, bytes, size);
    return finish(path, &to, code, error);
}
