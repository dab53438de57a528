/* What nodes carry: meshes with their morph weights, skins and copies; lights; cameras. */
#include "io/model/gltf/fields.h"

#include "core/numeric.h"

static void attach_weights(gltf *file, const json_t *source, size_t count, model_node *node) {
    brume_model *result = file->work->result;
    if (count == 0 || !draft_spend(file->work, count, 2 * sizeof(double)) ||
        !draft_allocated(file->work, LIST_RESERVE(&result->weights, count)))
        return;
    node->first_weight = result->weights.count;
    node->weight_count = count;
    result->weights.count += count;
    double *weights = result->weights.items + node->first_weight;
    for (size_t i = 0; i < count; i++)
        weights[i] = 0;
    if (!field_numbers(file, source, "weights", weights, count))
        field_numbers(file, field_target(file, source, "mesh", "meshes", NULL), "weights", weights, count);
}

static void read_skin(gltf *file, const json_t *source, model_skin *skin) {
    const json_t *list = field_array(file, source, "joints"), *nodes = field_array(file, file->root, "nodes");
    const size_t count = json_array_size(list);
    if (count == 0)
        field_fail(file, source, "joints", "must name at least one node");
    size_t matrix_count = count;
    const float *matrices = gltf_floats(file, source, "inverseBindMatrices", MAT4, &matrix_count);
    if (matrix_count < count)
        field_fail(file, source, "inverseBindMatrices", "has %zu matrices for %zu joints", matrix_count,
                   count);
    int32_t *joints = draft_keep(file->work, count, sizeof *joints);
    affine *binds = draft_keep(file->work, count, sizeof *binds);
    for (size_t joint = 0; joints && binds && joint < count; joint++) {
        joints[joint] = item_index(file, list, joint, nodes);
        binds[joint] = AFFINE_IDENTITY;
        for (size_t i = 0; matrices && i < 12; i++)
            binds[joint].rows[i % 3][i / 3] = matrices[16 * joint + i / 3 * 4 + i % 3];
    }
    *skin = (model_skin){joints, binds, count};
}

static void attach_skin(gltf *file, const json_t *source, model_node *node) {
    int32_t index = NONE;
    const json_t *skin = field_target(file, source, "skin", "skins", &index);
    if (!skin)
        return;
    if (!file->skins[index].joints)
        read_skin(file, skin, &file->skins[index]);
    node->skin = &file->skins[index];
}

static void attach_copies(gltf *file, const json_t *attributes, model_node *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const unsigned shapes[] = {VEC3, VEC4, VEC3};
    const stream *streams[PROPERTY_WEIGHTS];
    size_t count = 0;
    for (node_property property = 0; property < PROPERTY_WEIGHTS; property++) {
        const stream *values = streams[property] =
            gltf_stream(file, attributes, names[property], shapes[property]);
        if (values && count && values->count != count)
            field_fail(file, attributes, names[property], "has %zu elements, but there are %zu instances",
                       values->count, count);
        count = values ? values->count : count;
    }
    if (count > BRUME_MAX_INSTANCES)
        DRAFT_FAIL(file->work, BRUME_ERROR_LIMIT, "a node has %zu instances, and the limit is %d", count,
                   BRUME_MAX_INSTANCES);
    affine *copies = count ? draft_keep(file->work, count, sizeof *copies) : NULL;
    const float *floats[PROPERTY_WEIGHTS];
    for (node_property property = 0; property < PROPERTY_WEIGHTS; property++)
        floats[property] = gltf_floats(file, attributes, names[property], shapes[property], &count);
    if (!copies || !draft_ok(file->work))
        return;
    for (size_t copy = 0; copy < count; copy++) {
        placement place = PLACEMENT_IDENTITY;
        for (node_property property = 0; property < PROPERTY_WEIGHTS; property++)
            for (size_t i = 0; streams[property] && i < streams[property]->components; i++)
                place.of[property][i] = floats[property][copy * streams[property]->components + i];
        copies[copy] = placement_matrix(&place);
    }
    node->copies = copies;
    node->copy_count = count;
}

/* A matte white surface under E lux has a luminance of E / pi, and glTF viewers show a luminance of 1 as
 * white. */
static void attach_light(gltf *file, const json_t *reference, int32_t node) {
    const json_t *lights =
        field_array(file, field_extension(file, file->root, "KHR_lights_punctual"), "lights");
    const json_t *source = item_object(file, lights, field_index(file, reference, "light", lights));
    if (!source || !field_require(file, source, "type"))
        return;
    brume_light light = brume_light_defaults();
    light.type = (brume_light_type)field_choice(file, source, "type",
                                                (const char *const[]){"point", "spot", "directional", NULL});
    field_color(file, source, "color", light.color, 3, 1);
    light.intensity = (float)(field_factor(file, source, "intensity", 1, LARGEST_FACTOR) / PI);
    const float range = field_factor(file, source, "range", 0, FLT_MAX);
    light.range = range > 0 ? range : INFINITY;
    const json_t *spot = field_object(file, source, "spot");
    const float outer = (float)(field_number(file, spot, "outerConeAngle", PI / 4) * (180 / PI));
    const float inner = (float)(field_number(file, spot, "innerConeAngle", 0) * (180 / PI));
    light.outer_angle = CLAMP(outer, 0.01f, 90.0f);
    light.inner_angle = CLAMP(inner, 0.0f, light.outer_angle);
    DRAFT_PUSH(file->work, &file->work->result->lights, (model_light){node, light});
}

void gltf_attach(gltf *file, const json_t *source, int32_t index) {
    model_node *node = &file->work->result->nodes[index];
    const gltf_mesh *mesh = gltf_node_mesh(file, source);
    if (mesh) {
        node->name = gltf_name(file, source);
        node->parts = mesh->parts;
        node->part_count = mesh->part_count;
        attach_weights(file, source, mesh->target_count, node);
        attach_skin(file, source, node);
        attach_copies(
            file, field_object(file, field_extension(file, source, "EXT_mesh_gpu_instancing"), "attributes"),
            node);
    }
    attach_light(file, field_extension(file, source, "KHR_lights_punctual"), index);
}

void gltf_attach_camera(gltf *file, const json_t *source, int32_t node) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const int orthographic =
        field_require(file, source, "type") ? field_choice(file, source, "type", types) : 0;
    const json_t *lens = field_require(file, source, types[orthographic])
                             ? field_object(file, source, types[orthographic])
                             : NULL;
    brume_camera camera = brume_camera_defaults();
    camera.near_plane = field_number(file, lens, "znear", 0);
    camera.far_plane = field_number(file, lens, "zfar", INFINITY);
    if (camera.near_plane < 0 || camera.far_plane <= camera.near_plane)
        field_fail(file, lens, NULL, "znear must not be negative, and zfar must exceed it");
    double aspect = fabs(field_number(file, lens, "aspectRatio", 0));
    if (orthographic) {
        camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
        camera.ortho_height = 2 * fabs(field_number(file, lens, "ymag", 0));
        if (camera.ortho_height == 0)
            field_fail(file, lens, "ymag", "must be a number other than 0");
        else
            aspect = 2 * fabs(field_number(file, lens, "xmag", 0)) / camera.ortho_height;
    } else {
        camera.fov = field_number(file, lens, "yfov", 0) * (180 / PI);
        if (camera.fov <= 0 || camera.fov >= 180)
            field_fail(file, lens, "yfov", "must be between 0 and pi");
    }
    DRAFT_PUSH(file->work, &file->work->result->cameras, (model_camera){node, camera, aspect});
}
