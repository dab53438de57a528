/* Calling Assimp, which gets no access to the disk of its own. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"
#include "io/model/folder.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_SIDE_FILES = 256
};

typedef struct side_file {
    const char *path;
    file_bytes bytes;
} side_file;

typedef struct importer {
    draft *work;
    const char *name;
    file_bytes main_file;
    side_file sides[MAX_SIDE_FILES]; /* Assimp opens each several times */
    size_t side_count;
    char refusal[sizeof(brume_error)]; /* about the first file that was not found */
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

static file_bytes find_side_file(importer *job, const char *name) {
    const found_file found = folder_find(job->work, name);
    if (found.outcome != LOOKUP_FOUND) {
        if (!job->refusal[0])
            snprintf(job->refusal, sizeof job->refusal, "\"%.400s\" is left out: %.400s", name,
                     found.reason.message);
        return (file_bytes){0};
    }
    for (size_t i = 0; i < job->side_count; i++)
        if (strcmp(job->sides[i].path, found.path) == 0)
            return job->sides[i].bytes;
    if (job->side_count == MAX_SIDE_FILES) {
        DRAFT_FAIL(job->work, BRUME_ERROR_LIMIT, "the model names more material files than the limit of %d",
                   MAX_SIDE_FILES);
        return (file_bytes){0};
    }
    job->sides[job->side_count] = (side_file){found.path, folder_read(job->work, found.path)};
    return job->sides[job->side_count++].bytes;
}

static struct aiFile *open_for_reading(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    importer *job = (void *)system->UserData;
    const file_bytes bytes = strcmp(name, job->name) == 0 ? job->main_file : find_side_file(job, name);
    open_file *file = bytes.data ? draft_scratch(job->work, 1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    *file = (open_file){.calls = {.ReadProc = read_bytes,
                                  .TellProc = tell_position,
                                  .FileSizeProc = tell_size,
                                  .SeekProc = seek},
                        .bytes = bytes};
    return &file->calls;
}

/* The draft owns the handle. */
static void close_file(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    (void)handle;
}

/* Triangulating follows the indices unchecked. Assimp's own validation would also refuse files that are fine
 * to draw, such as point clouds. */
static void check_indices(draft *work, const struct aiMesh *mesh) {
    for (unsigned face = 0; face < mesh->mNumFaces; face++)
        for (unsigned i = 0; i < mesh->mFaces[face].mNumIndices; i++)
            if (mesh->mFaces[face].mIndices[i] >= mesh->mNumVertices)
                DRAFT_FAIL(work, BRUME_ERROR_INVALID,
                           "face %u: index %u is out of range, as there are %u vertices", face,
                           mesh->mFaces[face].mIndices[i], mesh->mNumVertices);
}

const struct aiScene *import_scene(draft *work, const char *name, file_bytes file) {
    /* Assimp's C interface keeps its last error in one string for the whole process. */
    static pthread_mutex_t error_lock = PTHREAD_MUTEX_INITIALIZER;
    if (!draft_ok(work))
        return NULL;
    importer job = {.work = work, .name = name, .main_file = file};
    struct aiFileIO system = {open_for_reading, close_file, (aiUserData)&job};
    pthread_mutex_lock(&error_lock);
    const struct aiScene *scene = aiImportFileEx(name, 0, &system);
    for (unsigned i = 0; scene && i < scene->mNumMeshes; i++)
        check_indices(work, scene->mMeshes[i]);
    if (scene && draft_ok(work))
        scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
    if (!scene && draft_allocated(work, !strstr(aiGetErrorString(), "bad_alloc")))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "it is damaged, truncated or empty; Assimp says: %.*s",
                   (int)strcspn(aiGetErrorString(), "\r\n"), aiGetErrorString());
    pthread_mutex_unlock(&error_lock);
    if (job.refusal[0])
        draft_warn(work, "%s", job.refusal);
    if (draft_ok(work))
        return scene;
    aiReleaseImport(scene);
    return NULL;
}

static stream *make_stream(draft *work, const char *name, stream_type type, size_t count, size_t components) {
    stream *made = draft_scratch(work, 1, sizeof *made);
    const size_t stride = components * stream_type_size(type);
    const uint8_t *data = draft_scratch(work, count, stride);
    if (!made || !data)
        return NULL;
    *made = (stream){.data = data, .stride = stride, .count = count, .components = components, .type = type};
    snprintf(made->name, sizeof made->name, "%s", name);
    return made;
}

stream *import_floats(draft *work, const char *name, const void *values, size_t count, size_t components,
                      size_t stride) {
    stream *made = values ? make_stream(work, name, STREAM_FLOAT, count, components) : NULL;
    for (size_t i = 0; made && i < count; i++)
        memcpy((uint8_t *)made->data + i * made->stride, (const uint8_t *)values + i * stride, made->stride);
    return made;
}

const stream *import_faces(draft *work, const struct aiMesh *mesh, unsigned corners) {
    size_t count = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        count += mesh->mFaces[i].mNumIndices == corners ? corners : 0;
    stream *made = count ? make_stream(work, "faces", STREAM_UINT32, count, 1) : NULL;
    for (size_t i = 0, used = 0; made && i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices != corners)
            continue;
        memcpy((uint8_t *)made->data + used * sizeof(uint32_t), mesh->mFaces[i].mIndices,
               corners * sizeof(uint32_t));
        used += corners;
    }
    return made;
}
