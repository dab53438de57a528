/* Calling Assimp, which gets no access to the disk. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

typedef struct importer {
    draft *work;
    char name[16];
    file_bytes file;
} importer;

typedef struct open_file {
    struct aiFile calls;
    file_bytes bytes;
    size_t position;
} open_file;

static size_t read_bytes(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    open_file *file = (open_file *)handle;
    const size_t whole = size ? MIN(count, (file->bytes.size - file->position) / size) : 0;
    if (whole > 0)
        memcpy(buffer, file->bytes.data + file->position, whole * size);
    file->position += whole * size;
    return whole;
}

static size_t tell_position(struct aiFile *handle) {
    return ((open_file *)handle)->position;
}

static size_t tell_size(struct aiFile *handle) {
    return ((open_file *)handle)->bytes.size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)handle;
    const size_t position = offset + (origin == aiOrigin_CUR   ? file->position
                                      : origin == aiOrigin_END ? file->bytes.size
                                                               : 0);
    if (position > file->bytes.size)
        return aiReturn_FAILURE;
    file->position = position;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_for_reading(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    const importer *job = (void *)system->UserData;
    open_file *file = strcmp(name, job->name) == 0 ? draft_scratch(job->work, 1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    *file = (open_file){.calls = {.ReadProc = read_bytes,
                                  .TellProc = tell_position,
                                  .FileSizeProc = tell_size,
                                  .SeekProc = seek},
                        .bytes = job->file};
    return &file->calls;
}

/* The draft owns the handle. */
static void close_file(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    (void)handle;
}

/* Each format ends in a mark of its own. */
static bool is_truncated(model_format format, file_bytes file) {
    const char *mark = format == FORMAT_COLLADA ? "</COLLADA>"
                       : bytes_start_with(file.data, file.size, "Kaydara")
                           ? "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e"
                           : "Connections";
    return !memmem(file.data, file.size, mark, strlen(mark));
}

const struct aiScene *import_scene(draft *work, file_bytes file) {
    /* Assimp's C interface keeps its last error in one string for the whole process. */
    static pthread_mutex_t error_lock = PTHREAD_MUTEX_INITIALIZER;
    if (!draft_ok(work))
        return NULL;
    const brume_model_format *format = brume_model_file_format(work->result->format);
    importer job = {.work = work, .file = file};
    snprintf(job.name, sizeof job.name, "model%.4s", format->extensions);
    struct aiFileIO system = {open_for_reading, close_file, (aiUserData)&job};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    pthread_mutex_lock(&error_lock);
    const struct aiScene *scene = aiImportFileExWithProperties(job.name, 0, &system, settings);
    const char *reason = aiGetErrorString();
    if (!scene && draft_allocated(work, !strstr(reason, "bad_alloc")))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "%s %s; Assimp says: %.*s",
                   is_truncated(work->result->format, file) ? "it is truncated, or not"
                                                            : "it cannot be read as",
                   format->name, (int)strcspn(reason, "\r\n"), reason);
    pthread_mutex_unlock(&error_lock);
    aiReleasePropertyStore(settings);
    if (draft_ok(work))
        return scene;
    aiReleaseImport(scene);
    return NULL;
}

double import_number(const struct aiMetadata *metadata, const char *key, double fallback) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const void *value = metadata->mValues[i].mData;
        if (strcmp(metadata->mKeys[i].data, key) != 0 || !value)
            continue;
        switch (metadata->mValues[i].mType) {
        case AI_BOOL: return *(const bool *)value;
        case AI_INT32: return *(const int32_t *)value;
        case AI_FLOAT: return *(const float *)value;
        case AI_DOUBLE: return *(const double *)value;
        default: break;
        }
    }
    return fallback;
}
