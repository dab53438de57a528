/* Meshes and their primitives. */
#include "io/model/features.h"
#include "io/model/gltf/fields.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct primitive_reader {
    gltf *file;
    int32_t uv_sets[2];
    size_t vertex_count, attribute_count;
    const json_t *draco_ids; /* of the attributes that are compressed */
    draco_request draco;
} primitive_reader;

/* Draco's attributes start as copies of their accessors, which have no data, and are filled in later. */
static const stream *request_draco(primitive_reader *reader, const stream *described, size_t id) {
    draco_request *request = &reader->draco;
    stream *copy = draft_scratch(reader->file->work, 1, sizeof *copy);
    if (copy) {
        *copy = *described;
        request->attributes[request->attribute_count++] = (draco_attribute){(uint32_t)id, copy};
    }
    return copy;
}

static const stream *read_attribute(primitive_reader *reader, const json_t *attributes, const char *name,
                                    unsigned shapes) {
    const stream *values = gltf_stream(reader->file, attributes, name, shapes);
    if (!values)
        return NULL;
    if (reader->attribute_count++ == 0)
        reader->vertex_count = values->count;
    if (values->count != reader->vertex_count)
        field_fail(reader->file, attributes, name, "has %zu elements, but there are %zu vertices",
                   values->count, reader->vertex_count);
    if (json_object_get(reader->draco_ids, name))
        return request_draco(reader, values, field_size(reader->file, reader->draco_ids, name, 0));
    return values;
}

static const stream *read_numbered(primitive_reader *reader, const json_t *attributes, const char *name,
                                   int32_t set, unsigned shapes) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "%s_%d", name, set);
    return read_attribute(reader, attributes, numbered, shapes);
}

static attribute_streams read_attributes(primitive_reader *reader, const json_t *attributes, bool is_target) {
    attribute_streams streams = {0};
    streams.of[ATTRIBUTE_POSITION] = read_attribute(reader, attributes, "POSITION", VEC3);
    streams.of[ATTRIBUTE_NORMAL] = read_attribute(reader, attributes, "NORMAL", VEC3);
    if (draft_wants_map(reader->file->work, MAP_NORMAL))
        streams.of[ATTRIBUTE_TANGENT] =
            read_attribute(reader, attributes, "TANGENT", is_target ? VEC3 : VEC4);
    streams.of[ATTRIBUTE_COLOR] = read_numbered(reader, attributes, "COLOR", 0, VEC3 | VEC4);
    for (int i = 0; i < 2; i++)
        streams.of[ATTRIBUTE_UV0 + i] =
            read_numbered(reader, attributes, "TEXCOORD", reader->uv_sets[i], VEC2);
    return streams;
}

static void read_influences(primitive_reader *reader, const json_t *attributes, geometry_source *source) {
    for (int32_t set = 0; set < MAX_JOINT_SETS; set++, source->joint_sets++) {
        source->joints[set] = read_numbered(reader, attributes, "JOINTS", set, VEC4);
        source->weights[set] = read_numbered(reader, attributes, "WEIGHTS", set, VEC4);
        if (!source->joints[set] != !source->weights[set])
            field_fail(reader->file, attributes, NULL, "JOINTS_%d and WEIGHTS_%d must come together", set,
                       set);
        if (!source->joints[set] || !source->weights[set])
            return;
    }
    static_assert(MAX_JOINT_SETS == 8, "the next set is named below");
    if (json_object_get(attributes, "JOINTS_8"))
        draft_warn(reader->file->work, "a vertex's joints past the first %d are left out",
                   4 * MAX_JOINT_SETS);
}

static void read_targets(primitive_reader *reader, const json_t *primitive, geometry_source *source) {
    const json_t *list = field_array(reader->file, primitive, "targets");
    if (!list)
        return;
    attribute_streams *targets = draft_scratch(reader->file->work, json_array_size(list), sizeof *targets);
    reader->draco_ids = NULL; /* targets are never compressed */
    FOR_EACH_OBJECT(reader->file, list, i, target) {
        targets[i] = read_attributes(reader, target, true);
    }
    source->targets = targets;
    source->target_count = json_array_size(list);
}

/* Some exporters leave accessors with the counts from before compression. The decoded ones then hold, as long
 * as every attribute is among them. */
static void decode_draco(primitive_reader *reader, const json_t *draco, geometry_source *source) {
    if (!field_require(reader->file, reader->draco_ids ? reader->draco_ids : draco, "POSITION"))
        return;
#ifdef HAVE_DRACO
    gltf_decode_draco(reader->file, draco, &reader->draco, source);
#endif
    const size_t decoded = source->attributes.of[ATTRIBUTE_POSITION]->count;
    if (decoded != reader->vertex_count && reader->attribute_count > reader->draco.attribute_count)
        field_fail(reader->file, draco, NULL, "it holds %zu vertices, but the accessors have %zu", decoded,
                   reader->vertex_count);
    reader->vertex_count = decoded;
}

static int32_t read_geometry(gltf *file, const json_t *primitive, const int32_t uv_sets[2],
                             int32_t tangent_set) {
    const json_t *attributes =
        field_require(file, primitive, "attributes") ? field_object(file, primitive, "attributes") : NULL;
    if (!json_object_get(attributes, "POSITION")) {
        draft_warn(file->work, "primitives with no POSITION are left out");
        return NONE;
    }
    const json_t *draco =
        DRACO_AVAILABLE ? field_extension(file, primitive, "KHR_draco_mesh_compression") : NULL;
    primitive_reader reader = {.file = file,
                               .uv_sets = {uv_sets[0], uv_sets[1]},
                               .draco_ids = field_object(file, draco, "attributes")};
    const size_t mode = field_size(file, primitive, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN)
        field_fail(file, primitive, "mode", "%zu is not a mode that glTF defines", mode);
    geometry_source source = {.mode = (primitive_mode)mode,
                              .indices = gltf_stream(file, primitive, "indices", SCALAR),
                              .tangent_set = tangent_set};
    if (source.indices && !stream_type_is_unsigned(source.indices->type))
        field_fail(file, primitive, "indices", "%s must hold unsigned integers", source.indices->name);
    source.attributes = read_attributes(&reader, attributes, false);
    read_influences(&reader, attributes, &source);
    if (draco)
        decode_draco(&reader, draco, &source);
    read_targets(&reader, primitive, &source);
    return draft_add_geometry(file->work, &source);
}

/* Primitives that differ only in their material share one geometry. */
static int32_t find_geometry(gltf *file, const json_t *primitive, draft_material *material) {
    const int32_t *uv_sets = material->uv_sets, tangent_set = material_tangent_set(material);
    json_t *identity = json_pack(
        "[iiiO?O?O?O?O?]", uv_sets[0], uv_sets[1], tangent_set, json_object_get(primitive, "attributes"),
        json_object_get(primitive, "indices"), json_object_get(primitive, "mode"),
        json_object_get(primitive, "targets"), json_object_get(primitive, "extensions"));
    char *key = json_dumps(identity, JSON_COMPACT);
    json_decref(identity);
    if (!draft_allocated(file->work, key))
        return NONE;
    const draft_link earlier = draft_recall(file->work, key);
    const int32_t index =
        earlier.known ? earlier.index
                      : draft_remember(file->work, key, read_geometry(file, primitive, uv_sets, tangent_set));
    free(key);
    return index;
}

static void read_mesh(gltf *file, const json_t *source, gltf_mesh *mesh) {
    draft *work = file->work;
    const json_t *primitives =
        field_require(file, source, "primitives") ? field_array(file, source, "primitives") : NULL;
    mesh->parts = draft_keep(work, json_array_size(primitives), sizeof *mesh->parts);
    FOR_EACH_OBJECT(file, primitives, i, primitive) {
        const size_t targets = json_array_size(json_object_get(primitive, "targets"));
        if (targets && mesh->target_count && targets != mesh->target_count)
            field_fail(file, primitive, "targets", "has %zu entries, but an earlier primitive has %zu",
                       targets, mesh->target_count);
        mesh->target_count = targets ? targets : mesh->target_count;
        const int32_t material = gltf_material(file, primitive);
        const int32_t shape =
            material == NONE ? NONE : find_geometry(file, primitive, &work->materials.items[material]);
        if (shape != NONE)
            mesh->parts[mesh->part_count++] = (model_part){shape, draft_material_for(work, shape, material)};
    }
}

const gltf_mesh *gltf_node_mesh(gltf *file, const json_t *node) {
    int32_t index = NONE;
    const json_t *source = field_target(file, node, "mesh", "meshes", &index);
    if (source && !file->meshes[index].parts)
        read_mesh(file, source, &file->meshes[index]);
    return source && draft_ok(file->work) ? &file->meshes[index] : NULL;
}
