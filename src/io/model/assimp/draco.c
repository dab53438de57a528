/* Draco has no C interface, but Assimp's glTF importer decodes it. So each primitive is wrapped in a tiny GLB
 * whose other attributes all pose as colour sets, which Assimp passes through untouched and in order. The
 * real file's materials, skins and morph targets never go near Assimp. */
#include "io/model/assimp/import.h"

#include <assimp/cimport.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct wrapper_text {
    char text[4096]; /* twice what DRACO_MAX_ATTRIBUTES can need */
    size_t length;
} wrapper_text;

__attribute__((format(printf, 2, 3))) static void append(wrapper_text *json, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json->length +=
        (size_t)vsnprintf(json->text + json->length, sizeof json->text - json->length, format, arguments);
    va_end(arguments);
}

/* Assimp 5.2 decodes 32-bit indices and then loses them, so they are asked for only where 16 will not do. */
static bool needs_wide_indices(const draco_request *request) {
    return request->attributes[0].values->count > UINT16_MAX + 1;
}

static void describe(const draco_request *request, wrapper_text *json) {
    append(json,
           "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],"
           "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
           "\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
           "\"accessors\":[{\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%zu}",
           request->size, request->size, needs_wide_indices(request) ? 5125 : 5123, request->index_count);
    for (size_t i = 0; i < request->attribute_count; i++)
        append(json, ",{\"componentType\":5126,\"type\":\"VEC%zu\",\"count\":%zu}",
               request->attributes[i].values->components, request->attributes[i].values->count);
    append(json, "],\"meshes\":[{\"primitives\":[{\"indices\":0,\"attributes\":{\"POSITION\":1");
    for (size_t i = 1; i < request->attribute_count; i++)
        append(json, ",\"COLOR_%zu\":%zu", i - 1, i + 1);
    append(
        json,
        "},\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":0,\"attributes\":{\"POSITION\":%u",
        request->attributes[0].id);
    for (size_t i = 1; i < request->attribute_count; i++)
        append(json, ",\"COLOR_%zu\":%u", i - 1, request->attributes[i].id);
    append(json, "}}}}]}]}");
    append(json, "%*s", (int)(-json->length % 4), "");
}

static file_bytes wrap(draft *work, const draco_request *request) {
    wrapper_text json = {0};
    describe(request, &json);
    const size_t padded = (request->size + 3) / 4 * 4, size = 28 + json.length + padded;
    const uint32_t header[5] = {0x46546c67, 2, (uint32_t)size, (uint32_t)json.length,
                                0x4e4f534a};                          /* glTF, JSON */
    const uint32_t binary_header[2] = {(uint32_t)padded, 0x004e4942}; /* BIN */
    uint8_t *glb = draft_scratch(work, size, 1);
    if (glb) {
        memcpy(glb, header, sizeof header);
        memcpy(glb + sizeof header, json.text, json.length);
        memcpy(glb + sizeof header + json.length, binary_header, sizeof binary_header);
        memcpy(glb + size - padded, request->bytes, request->size);
    }
    return (file_bytes){glb, size};
}

/* Draco scales normalized integers to 0..1 only if its own copy of the flag is set, which encoders forget. */
static void normalize(const stream *described, stream *decoded) {
    float *values = (void *)decoded->data;
    const size_t count = decoded->count * decoded->components;
    bool raw = false;
    for (size_t i = 0; i < count; i++)
        raw = raw || fabsf(values[i]) > 1.5f;
    for (size_t i = 0; raw && i < count; i++)
        values[i] = stream_normalize(described->type, values[i]);
}

static void take_attributes(draft *work, const struct aiMesh *mesh, const draco_request *request) {
    for (size_t i = 0; i < request->attribute_count; i++) {
        stream *wanted = request->attributes[i].values;
        const void *values = i ? (const void *)mesh->mColors[i - 1] : mesh->mVertices;
        if (!values || mesh->mNumVertices != wanted->count)
            DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the Draco data does not match it");
        stream *decoded = import_floats(work, wanted->name, values, wanted->count, wanted->components,
                                        i ? sizeof(struct aiColor4D) : sizeof(struct aiVector3D));
        if (!decoded)
            return;
        if (wanted->normalized && wanted->type != STREAM_FLOAT)
            normalize(wanted, decoded);
        *wanted = *decoded;
    }
}

const stream *draco_decode(draft *work, const draco_request *request) {
    const stream *positions = request->attributes[0].values, *indices = NULL;
    if (!draft_spend(work, positions->count * request->attribute_count + request->index_count,
                     sizeof(struct aiColor4D)))
        return NULL;
    const struct aiScene *scene = import_scene(work, "draco.glb", wrap(work, request));
    if (scene && scene->mNumMeshes == 1) {
        take_attributes(work, scene->mMeshes[0], request);
        indices = import_faces(work, scene->mMeshes[0], 3);
    }
    aiReleaseImport(scene);
    if (!indices || indices->count != request->index_count)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the Draco data does not match its indices");
    if (needs_wide_indices(request) && strstr(work->failure.message, "without data"))
        error_set(&work->failure, BRUME_ERROR_UNSUPPORTED,
                  "this version of Assimp cannot decode a Draco primitive of over 65,536 vertices; export "
                  "the model without Draco");
    if (!draft_ok(work))
        error_prefix(&work->failure, "%s", positions->name);
    return indices;
}
