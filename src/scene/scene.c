#include "scene/scene.h"

#include "core/arguments.h"
#include "material/material.h"
#include "scene/alpha_map.h"
#include "scene/bvh.h"
#include "scene/crowd.h"
#include "scene/mesh.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

brume_instance brume_instance_defaults(void) {
    return (brume_instance){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

brume_light brume_light_defaults(void) {
    return (brume_light){.direction = {0, 0, -1},
                         .color = {1, 1, 1},
                         .intensity = 1,
                         .range = INFINITY,
                         .outer_angle = 45,
                         .radius = 0.05F};
}

brume_scene_options brume_scene_defaults(void) {
    return (brume_scene_options){0};
}

/* The instance's transform, for the positions as its mesh stores them. */
static affine placement(const brume_instance *instance) {
    affine m;
    memcpy(m.rows, instance->transform, sizeof m.rows);
    const dvec3 origin = affine_point(&m, instance->mesh->origin);
    m.rows[0][3] = origin.x;
    m.rows[1][3] = origin.y;
    m.rows[2][3] = origin.z;
    return m;
}

brume_status check_light(const brume_light *light, brume_error *error) {
    TRY(CHECK_RESERVED(light, "light", error));
    if ((unsigned)light->type > BRUME_LIGHT_DIRECTIONAL)
        return FAIL_INVALID(error, "type %d is not a type of light", (int)light->type);
    if (!doubles_are_finite(light->position, 3) || !floats_are_finite(light->direction, 3))
        return FAIL_INVALID(error, "its position and direction must be finite");
    if (light->type != BRUME_LIGHT_POINT && dvec3_length(dvec3_from_floats(light->direction)) == 0)
        return FAIL_INVALID(error, "its direction must not be zero");
    for (int c = 0; c < 3; c++)
        if (!(light->intensity >= 0 && light->color[c] >= 0 && light->color[c] * light->intensity <= 1e15F))
            return FAIL_INVALID(error, "its colour times its intensity must be from 0 to 1e15");
    if (!(light->range > 0))
        return FAIL_INVALID(error, "its range must be above 0");
    if (!(light->radius >= 0 && light->radius <= 1e15F))
        return FAIL_INVALID(error, "its radius must be from 0 to 1e15");
    if (!(light->inner_angle >= 0 && light->inner_angle <= light->outer_angle && light->outer_angle <= 180))
        return FAIL_INVALID(error, "its angles must be in order: 0, inner, outer, 180");
    return BRUME_OK;
}

static brume_status check_instance(const brume_instance *instance, size_t material_count,
                                   brume_error *error) {
    TRY(CHECK_RESERVED(instance, "instance", error));
    if (!instance->mesh)
        return FAIL_INVALID(error, "it has no mesh");
    if (instance->material >= material_count)
        return FAIL_INVALID(error, "it uses material %u, but there are only %zu", instance->material,
                            material_count);
    for (int i = 0; i < 12; i++)
        if (!(fabs(instance->transform[i / 4][i % 4]) <= 1e15))
            return FAIL_INVALID(error, "its transform must be finite, and within 1e15");
    return BRUME_OK;
}

static brume_status blame(brume_status status, const char *what, size_t index, brume_error *error) {
    if (status != BRUME_OK)
        error_prefix(error, "%s %zu", what, index);
    return status;
}

static brume_status check_lights(const brume_scene_options *options, brume_error *error) {
    size_t shadowed = 0;
    for (size_t i = 0; i < options->light_count; i++) {
        TRY(blame(check_light(&options->lights[i], error), "light", i, error));
        shadowed += options->lights[i].shadows;
    }
    if (shadowed > BRUME_MAX_SHADOWED_LIGHTS)
        return FAIL(error, BRUME_ERROR_LIMIT, "%zu lights with shadows are past the limit of %d", shadowed,
                    BRUME_MAX_SHADOWED_LIGHTS);
    return BRUME_OK;
}

static brume_status check_instances(const brume_scene_options *options, brume_error *error) {
    uint64_t triangles = 0;
    for (size_t i = 0; i < options->instance_count; i++) {
        TRY(blame(check_instance(&options->instances[i], options->material_count, error), "instance", i,
                  error));
        triangles += options->instances[i].mesh->triangle_count;
    }
    if (triangles > BRUME_MAX_SCENE_TRIANGLES)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "the instances add up to %" PRIu64 " triangles, which is past the limit of %d billion",
                    triangles, (int)(BRUME_MAX_SCENE_TRIANGLES / 1000000000));
    return BRUME_OK;
}

static brume_status check_options(const brume_scene_options *options, brume_error *error) {
    TRY(CHECK_RESERVED(options, "scene", error));
    if (options->instance_count > BRUME_MAX_INSTANCES || options->material_count > BRUME_MAX_INSTANCES)
        return FAIL(error, BRUME_ERROR_LIMIT, "%zu instances and %zu materials are past the limit of %d each",
                    options->instance_count, options->material_count, BRUME_MAX_INSTANCES);
    if (options->light_count > BRUME_MAX_LIGHTS)
        return FAIL(error, BRUME_ERROR_LIMIT, "%zu lights are past the limit of %d", options->light_count,
                    BRUME_MAX_LIGHTS);
    if ((options->instance_count && !options->instances) ||
        (options->material_count && !options->materials) || (options->light_count && !options->lights))
        return FAIL_INVALID(error, "scene: an array is NULL, but its count is not 0");
    for (size_t i = 0; i < options->material_count; i++)
        TRY(blame(material_check(&options->materials[i], error), "material", i, error));
    TRY(check_lights(options, error));
    return check_instances(options, error);
}

/* The cofactors: the inverse transpose but for its scale, and still there when the transform flattens. */
static void set_normal_matrix(instance_data *instance, const affine *m) {
    dvec3 columns[3];
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        columns[i] = dvec3_cross(affine_column(m, (i + 1) % 3), affine_column(m, (i + 2) % 3));
        longest = fmax(longest, dvec3_length(columns[i]));
    }
    for (int i = 0; i < 3 && longest > 0; i++)
        dvec3_store_floats(instance->normal_matrix[i],
                           dvec3_scale(columns[i], (instance->mirrored ? -1 : 1) / longest));
}

/* A bound by Gershgorin's circles, which is exact unless the transform shears. */
static float most_stretch(const affine *m) {
    double most = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int k = 0; k < 3; k++)
            sum += fabs(dvec3_dot(affine_column(m, i), affine_column(m, k)));
        most = MAX(most, sum);
    }
    return (float)sqrt(most);
}

static instance_data convert_instance(const brume_instance *instance, const brume_material *material,
                                      uint32_t number) {
    const affine m = placement(instance);
    instance_data out = {
        .mesh = instance->mesh,
        .stretch = most_stretch(&m),
        .material = number,
        .id = instance->id,
        .alpha = material_alpha_mode(material, instance->mesh->least_alpha),
        .double_sided = material->double_sided,
        .mirrored = affine_determinant(&m) < 0,
    };
    memcpy(out.transform, m.rows, sizeof out.transform);
    memcpy(out.color, material->color, sizeof out.color);
    out.color[3] = material_opacity(material);
    set_normal_matrix(&out, &m);
    return out;
}

/* Also takes it into the scene's bounds. */
static box measure_instance(brume_scene *scene, const brume_instance *instance) {
    const affine m = placement(instance);
    box bounds = BOX_EMPTY;
    for (const box *part = instance->mesh->parts; part < instance->mesh->parts + instance->mesh->part_count;
         part++) {
        scene->bounds = box_union(scene->bounds, box_transform(*part, &m));
        bounds = box_union(bounds, box_transform(box_with_slack(*part), &m));
    }
    return bounds;
}

/* At the smallest child, whose box would lose the most to rounding. */
static dvec3 choose_origin(const bvh *tree, const bvh_branch *branch) {
    box smallest = {0};
    for (uint32_t child = 0; child < branch->count; child++) {
        const box bounds = bvh_child_bounds(tree, branch, child);
        if (child == 0 || box_longest_side(bounds) < box_longest_side(smallest))
            smallest = bounds;
    }
    return box_center(smallest);
}

static bool is_all_blended(const brume_scene *scene, const bvh_node *parent, uint32_t child,
                           int masks_cutouts) {
    if (parent->is_leaf)
        return is_blended(&scene->instances.items[child], masks_cutouts);
    return scene->nodes[child].all_blended[masks_cutouts] == (1 << scene->nodes[child].count) - 1;
}

static bool pack_nodes(brume_scene *scene, const bvh *tree) {
    scene->nodes = allocate(tree->branches.count, sizeof *scene->nodes);
    scene->node_count = tree->branches.count;
    for (size_t i = tree->branches.count; scene->nodes && i-- > 0;) {
        const bvh_branch *branch = &tree->branches.items[i];
        bvh_node *node = &scene->nodes[i];
        *node = bvh_pack(tree, branch, choose_origin(tree, branch));
        for (uint32_t child = 0; node->is_leaf && child < branch->count; child++)
            node->small |=
                (uint16_t)((scene->instances.items[branch->first + child].mesh->meshlet_count == 1) << child);
        for (int masks_cutouts = 0; masks_cutouts < 2 && scene->has_blended; masks_cutouts++)
            for (uint32_t child = 0; child < branch->count; child++)
                node->all_blended[masks_cutouts] |=
                    (uint16_t)(is_all_blended(scene, node, branch->first + child, masks_cutouts) << child);
    }
    return scene->nodes;
}

static bool add_instance(brume_scene *scene, const brume_scene_options *options, uint32_t number,
                         const uint32_t *material_numbers) {
    const brume_instance *instance = &options->instances[number];
    const brume_material *material = &options->materials[instance->material];
    instance_data *added = &scene->instances.items[scene->instances.count++];
    *added = convert_instance(instance, material, material_numbers[instance->material]);
    added->number = number;
    scene->triangle_count += instance->mesh->triangle_count;
    scene->has_blended |= added->alpha == ALPHA_BLEND;
    const bool fits = alpha_map_assign(added, material);
    scene->has_cutouts |= added->is_cutout;
    return fits;
}

static bool add_instances(brume_scene *scene, const brume_scene_options *options,
                          const uint32_t *material_numbers) {
    box *bounds = allocate(options->instance_count, sizeof *bounds);
    uint32_t *numbers = allocate(options->instance_count, sizeof *numbers);
    size_t count = 0;
    for (uint32_t i = 0; bounds && numbers && i < options->instance_count; i++) {
        if (options->instances[i].mesh->triangle_count > 0) {
            bounds[count] = measure_instance(scene, &options->instances[i]);
            numbers[count++] = i;
        }
    }
    bvh tree = {0};
    scene->instances.items = allocate(count, sizeof *scene->instances.items);
    bool fits = bounds && numbers && scene->instances.items && bvh_build(bounds, count, &tree);
    for (size_t i = 0; fits && i < count; i++)
        fits = add_instance(scene, options, numbers[tree.order[i]], material_numbers);
    fits = fits && pack_nodes(scene, &tree);
    bvh_release(&tree);
    free(bounds);
    free(numbers);
    return fits;
}

/* A mesh with one UV set uses it for both. If all do, it need not be interpolated twice. */
static void merge_uv_sets(brume_scene *scene) {
    const instance_data *first = scene->instances.items, *end = first + scene->instances.count;
    for (const instance_data *instance = first; instance < end; instance++)
        if (instance->mesh->meshlets->vertex_quads > QUAD_ALPHA_SECOND_UV)
            return;
    for (const instance_data *instance = first; instance < end; instance++) {
        material_data *material = &scene->materials[instance->material];
        for (int kind = 0; kind < MAP_KINDS && material->uses_second_uv; kind++)
            material->maps[kind].second_uv = false;
        material->uses_second_uv = false;
    }
}

static bool build(brume_scene *scene, const brume_scene_options *options) {
    scene->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    scene->bounds = BOX_EMPTY;
    scene->materials = allocate(options->material_count, sizeof *scene->materials);
    scene->lights = allocate(options->light_count, sizeof *scene->lights);
    for (; scene->lights && scene->light_count < options->light_count; scene->light_count++)
        scene->lights[scene->light_count] = options->lights[scene->light_count];
    uint32_t *numbers = allocate(options->material_count, sizeof *numbers);
    const bool built =
        scene->materials && scene->lights && numbers &&
        materials_convert(options->materials, options->material_count, scene->materials, numbers) &&
        add_instances(scene, options, numbers);
    free(numbers);
    if (built)
        merge_uv_sets(scene);
    return built;
}

brume_status brume_scene_create(const brume_scene_options *options, brume_scene **scene, brume_error *error) {
    REQUIRE(scene, error);
    *scene = NULL;
    REQUIRE(options, error);
    TRY(check_options(options, error));
    mirror_planes mirrors;
    TRY(mirror_planes_find(options, &mirrors, error));
    brume_scene *made = allocate_zeroed(1, sizeof *made);
    if (!made || !build(made, options)) {
        brume_scene_destroy(made);
        return FAIL_MEMORY(error);
    }
    made->mirrors = mirrors;
    *scene = made;
    return BRUME_OK;
}

void brume_scene_destroy(brume_scene *scene) {
    if (!scene)
        return;
    crowds_release(scene);
    pthread_mutex_destroy(&scene->lock);
    free(scene->instances.items);
    free(scene->nodes);
    free(scene->materials);
    free(scene->lights);
    free(scene);
}

brume_scene_summary brume_scene_summarize(const brume_scene *scene) {
    if (!scene)
        return (brume_scene_summary){0};
    brume_scene_summary summary = {.triangles = scene->triangle_count, .instances = scene->instances.count};
    if (!box_is_empty(scene->bounds)) {
        dvec3_store(summary.min, scene->bounds.low);
        dvec3_store(summary.max, scene->bounds.high);
    }
    return summary;
}
