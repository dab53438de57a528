/* KHR_draco_mesh_compression. */
#include "io/model/gltf/draco_library.h"
#include "io/model/gltf/fields.h"

#include <stdio.h>

enum {
    EXTRA_RATIO = 15 /* Draco packs a regular mesh far more tightly than the budget allows other data */
};

static void read_attribute(gltf *file, const json_t *extension, draco_geometry *decoded, size_t count,
                           draco_attribute wanted) {
    stream *described = wanted.values;
    float *values = draft_scratch(file->work, count, described->components * sizeof *values);
    bool integers = false;
    if (values && !draco_read_attribute(decoded, wanted.id, described->components, values, &integers))
        field_fail(file, extension, "attributes", "the Draco data has no attribute %u that suits %s",
                   wanted.id, described->name);
    if (!draft_ok(file->work))
        return;
    const bool normalized = integers && described->normalized && described->type != STREAM_FLOAT;
    for (size_t i = 0; normalized && i < count * described->components; i++)
        values[i] = stream_normalize(described->type, values[i]);
    described->data = (const uint8_t *)values;
    described->type = STREAM_FLOAT;
    described->stride = described->components * sizeof *values;
    described->count = count;
    described->sparse.count = 0;
}

static void widen_budget(draft *work, byte_span packed) {
    char key[48];
    snprintf(key, sizeof key, "draco %p", (const void *)packed.data);
    if (!draft_recall(work, key).known)
        work->allowance.file_bytes += EXTRA_RATIO * packed.size;
    draft_remember(work, key, NONE);
}

void gltf_decode_draco(gltf *file, const json_t *extension, const draco_request *request,
                       geometry_source *source) {
    draft *work = file->work;
    const byte_span packed = gltf_view(file, extension, "bufferView");
    if (!draft_ok(work))
        return;
    widen_budget(work, packed);
    draco_outcome outcome;
    draco_geometry *decoded = draco_open(packed.data, packed.size, &outcome);
    if (outcome.too_new)
        DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED,
                   "its Draco data needs a newer libdraco than this build has");
    if (!decoded && draft_allocated(work, !outcome.out_of_memory))
        field_fail(file, extension, NULL, "the data is damaged or truncated; Draco says: %s", outcome.reason);
    if (!decoded)
        return;
    for (size_t i = 0; i < request->attribute_count; i++)
        read_attribute(file, extension, decoded, outcome.vertex_count, request->attributes[i]);
    uint32_t *indices = draft_scratch(work, outcome.triangle_count, 3 * sizeof *indices);
    source->indices = NULL;
    source->mode = outcome.triangle_count ? MODE_TRIANGLES : MODE_POINTS; /* even if a strip was encoded */
    if (indices && outcome.triangle_count) {
        draco_read_triangles(decoded, indices);
        source->indices = draft_stream(work, indices, STREAM_UINT32, 3 * outcome.triangle_count, 1);
    }
    draco_close(decoded);
}
