/* Accessors, checked so that reading them cannot leave their buffers. */
#include "io/model/gltf/fields.h"

#include <stdio.h>

static const char *const shape_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};

/* Nothing in glTF or our extensions takes the two small matrices, so they count as fitting nowhere. */
static const size_t shape_components[] = {1, 2, 3, 4, 0, 0, 16};

static stream_type read_component_type(gltf *file, const json_t *owner) {
    static const size_t codes[] = {[STREAM_INT8] = 5120,   [STREAM_UINT8] = 5121,  [STREAM_INT16] = 5122,
                                   [STREAM_UINT16] = 5123, [STREAM_UINT32] = 5125, [STREAM_FLOAT] = 5126};
    field_require(file, owner, "componentType");
    const size_t code = field_size(file, owner, "componentType", 0);
    for (stream_type type = 0; type < COUNT_OF(codes); type++)
        if (codes[type] == code)
            return type;
    field_fail(file, owner, "componentType", "%zu is not a type that glTF defines", code);
    return STREAM_UINT8;
}

/* Finds `count` elements of `size` bytes. With `stride`, they follow the view's; without, they are packed. */
static const uint8_t *locate(gltf *file, const json_t *owner, size_t count, size_t size, size_t *stride) {
    const byte_span view = gltf_view(file, owner, "bufferView");
    const size_t offset = field_size(file, owner, "byteOffset", 0),
                 step = stride && view.stride ? view.stride : size;
    if (!draft_ok(file->work))
        return NULL;
    const size_t end = offset + (count - 1) * step + size;
    if (step < size)
        field_fail(file, owner, NULL, "its elements of %zu bytes do not fit a byteStride of %zu", size, step);
    if (end > view.size)
        field_fail(file, owner, NULL, "is out of range: it ends at byte %zu of a buffer view of %zu", end,
                   view.size);
    if (stride)
        *stride = step;
    return draft_ok(file->work) ? view.data + offset : NULL;
}

static size_t read_count(gltf *file, const json_t *owner) {
    const size_t count = field_size(file, owner, "count", 0);
    if (field_require(file, owner, "count") && count == 0)
        field_fail(file, owner, "count", "must be at least 1");
    return count;
}

static void read_sparse(gltf *file, const json_t *sparse, stream *values) {
    const json_t *indices = field_object(file, sparse, "indices");
    const size_t count = values->sparse.count = read_count(file, sparse);
    if (!field_require(file, sparse, "indices") || !field_require(file, sparse, "values") ||
        !draft_spend(file->work, count, sizeof(uint32_t)))
        return;
    const stream_type type = values->sparse.index_type = read_component_type(file, indices);
    if (!stream_type_is_unsigned(type))
        field_fail(file, indices, "componentType", "must be an unsigned integer type");
    values->sparse.indices = locate(file, indices, count, stream_type_size(type), NULL);
    values->sparse.values = locate(file, field_object(file, sparse, "values"), count,
                                   values->components * stream_type_size(values->type), NULL);
    for (size_t i = 0, least = 0; i < count && draft_ok(file->work); i++) {
        const size_t index = stream_integer(values->sparse.indices, type, i);
        if (index >= values->count)
            field_fail(file, indices, NULL, "index %zu is out of range, as there are %zu elements", index,
                       values->count);
        if (index < least)
            field_fail(file, indices, NULL, "must rise, but %zu follows %zu", index, least - 1);
        least = index + 1;
    }
}

static void read_accessor(gltf *file, const json_t *accessor, stream *values) {
    values->type = read_component_type(file, accessor);
    values->normalized = field_flag(file, accessor, "normalized");
    values->count = read_count(file, accessor);
    if (json_object_get(accessor, "bufferView"))
        values->data = locate(file, accessor, values->count,
                              values->components * stream_type_size(values->type), &values->stride);
    const json_t *sparse = field_object(file, accessor, "sparse");
    if (sparse)
        read_sparse(file, sparse, values);
}

static gltf_accessor *find_accessor(gltf *file, const json_t *owner, const char *key, unsigned shapes) {
    int32_t index = NONE;
    const json_t *accessor = field_target(file, owner, key, "accessors", &index);
    if (!accessor || !field_require(file, accessor, "type"))
        return NULL;
    const int shape = field_choice(file, accessor, "type", shape_names);
    if (!(shapes >> shape_components[shape] & 1))
        field_fail(file, owner, key, "accessors[%d] has the wrong type, %s", index, shape_names[shape]);
    gltf_accessor *found = &file->accessors[index];
    if (!found->known) {
        found->known = true;
        found->values.components = shape_components[shape];
        snprintf(found->values.name, sizeof found->values.name, "accessors[%d]", index);
        read_accessor(file, accessor, &found->values);
    }
    return draft_ok(file->work) ? found : NULL;
}

const stream *gltf_stream(gltf *file, const json_t *owner, const char *key, unsigned shapes) {
    const gltf_accessor *accessor = find_accessor(file, owner, key, shapes);
    return accessor ? &accessor->values : NULL;
}

const float *gltf_floats(gltf *file, const json_t *owner, const char *key, unsigned shapes, size_t *count) {
    gltf_accessor *accessor = find_accessor(file, owner, key, shapes);
    if (!accessor)
        return NULL;
    const stream *values = &accessor->values;
    if (!accessor->floats) {
        float *floats = draft_keep(file->work, values->count, values->components * sizeof *floats);
        if (!floats || stream_read_floats(values, 0, values->count, floats, values->components,
                                          &file->work->failure) != BRUME_OK)
            return NULL;
        accessor->floats = floats;
    }
    *count = values->count;
    return accessor->floats;
}
