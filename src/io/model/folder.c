#include "io/model/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *real_path(draft *work, const char *path, brume_error *reason) {
    char *real = realpath(path, NULL);
    if (real || errno == ENOMEM)
        return draft_adopt(work, real);
    file_failure(errno, reason);
    return NULL;
}

static bool is_inside(const char *folder, const char *path) {
    const size_t length = strlen(folder);
    return strncmp(folder, path, length) == 0 && (path[length] == '/' || length == 1);
}

/* For a file that does not exist. Such a name gets the same answer as one that does, or the answers would
 * tell a model's author what is on this machine. */
static bool points_outside(const char *name) {
    int depth = name[0] == '/' ? -1 : 0;
    for (size_t length; depth >= 0 && *name; name += length + (name[length] == '/')) {
        length = strcspn(name, "/");
        if (length > 0 && strncmp(name, ".", length) != 0)
            depth += strncmp(name, "..", length) == 0 ? -1 : 1;
    }
    return depth < 0;
}

static const char *find_real_folder(draft *work) {
    if (!work->real_folder) {
        const char *folder =
            work->options->folder ? work->options->folder : draft_adopt(work, path_folder(work->path));
        work->real_folder = folder ? real_path(work, folder, draft_error(work)) : NULL;
    }
    return work->real_folder;
}

found_file folder_find(draft *work, const char *name) {
    found_file file = {.outcome = LOOKUP_MISSING};
    if (work->options->bytes && !work->options->folder) {
        error_set(&file.reason, BRUME_ERROR_IO, "the model was loaded from memory, with no folder");
        return file;
    }
    const char *folder = find_real_folder(work);
    char *relative = draft_adopt(work, strdup(name));
    for (char *slash = relative; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    const char *joined = folder && relative ? draft_adopt(work, path_join(folder, relative)) : NULL;
    if (!joined)
        return file;
    const char *real = real_path(work, joined, &file.reason);
    struct stat status;
    if (!work->options->allow_outside_paths && (real ? !is_inside(folder, real) : points_outside(relative))) {
        file.outcome = LOOKUP_OUTSIDE;
        error_set(&file.reason, BRUME_ERROR_INVALID,
                  "it is outside the model's folder; --allow-outside-paths permits that");
    } else if (real && (stat(real, &status) != 0 || !S_ISREG(status.st_mode))) {
        error_set(&file.reason, BRUME_ERROR_IO, "it is not a regular file");
    } else if (real) {
        file = (found_file){.outcome = LOOKUP_FOUND, .path = real, .size = (size_t)status.st_size};
        if (work->options->note_file)
            work->options->note_file(work->options->user, real);
    }
    return file;
}

DIR *folder_open(draft *work, const char *name) {
    const char *folder = work->options->bytes && !work->options->folder ? NULL : find_real_folder(work);
    const char *joined = folder ? draft_adopt(work, path_join(folder, name)) : NULL;
    const char *real = joined ? real_path(work, joined, &(brume_error){0}) : NULL;
    return real && (work->options->allow_outside_paths || strcmp(real, folder) == 0 ||
                    is_inside(folder, real))
               ? opendir(real)
               : NULL;
}

const char *folder_relative(const draft *work, const char *path) {
    return is_inside(work->real_folder, path) && work->real_folder[1] ? path + strlen(work->real_folder) + 1
                                                                      : path;
}

file_bytes folder_read(draft *work, const char *path) {
    file_bytes bytes = {0};
    if (!draft_ok(work) || file_read(path, BRUME_MAX_FILE_SIZE, &bytes, &work->failure) != BRUME_OK ||
        !draft_adopt(work, bytes.data))
        return (file_bytes){0};
    work->allowance.file_bytes += bytes.size;
    return bytes;
}

int32_t folder_add_image(draft *work, const char *name, const found_file *file) {
    if (file->outcome != LOOKUP_FOUND) {
        draft_warn(work, "the texture \"%s\" is left out: %s", name, file->reason.message);
        return NONE;
    }
    return draft_add_image(
        work, (draft_image){.name = draft_adopt(work, strdup(name)), .path = file->path, .size = file->size});
}
