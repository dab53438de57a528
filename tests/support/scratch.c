#include "scratch.h"

#include "core/memory.h"
#include "io/file.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *folder;
static LIST(void *) kept;

static void *keep(void *memory) {
    cr_assert(memory && LIST_PUSH(&kept, memory));
    return memory;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void clean_up(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < kept.count; i++)
        free(kept.items[i]);
    free((void *)kept.items);
}

const char *scratch_folder(void) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = keep(path_join(parent ? parent : P_tmpdir, "brume-test-XXXXXX"));
        cr_assert(mkdtemp(folder) && atexit(clean_up) == 0);
    }
    return folder;
}

static char *resolve(const char *name) {
    return keep(path_join(scratch_folder(), name));
}

const char *scratch_path(const char *name) {
    char *path = resolve(name);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    return path;
}

const char *scratch_write(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *scratch_text(const char *name, const char *text) {
    return scratch_write(name, text, strlen(text));
}

const char *scratch_read(const char *name, size_t *size) {
    file_bytes bytes;
    brume_error error;
    cr_assert_eq(file_read(resolve(name), BRUME_MAX_FILE_SIZE, &bytes, &error), BRUME_OK, "%s",
                 error.message);
    if (size)
        *size = bytes.size;
    return keep(bytes.data);
}

bool scratch_exists(const char *name) {
    return access(resolve(name), F_OK) == 0;
}

bool scratch_same(const char *name, const char *other_name) {
    size_t size, other_size;
    const char *bytes = scratch_read(name, &size), *other_bytes = scratch_read(other_name, &other_size);
    return size == other_size && memcmp(bytes, other_bytes, size) == 0;
}
