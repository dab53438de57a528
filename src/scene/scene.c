#include "scene/scene.h"

#include "core/error.h"
#include "core/sort.h"
#include "material/material.h"
#include "scene/mesh.h"

#include <stdlib.h>
#include <string.h>

/* Meshlets are numbered in 32 bits, and a full group has 16. */
static const uint64_t MOST_GROUPS = 1U << 28;

brume_instance brume_instance_defaults(void) {
    return (brume_instance){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

brume_light brume_light_defaults(void) {
    return (brume_light){
        .direction = {0, 0, -1}, .color = {1, 1, 1}, .intensity = 1, .range = INFINITY, .outer_angle = 45};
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

static brume_status check_light(const brume_light *light, brume_error *error) {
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
    if (!(light->inner_angle >= 0 && light->inner_angle <= light->outer_angle && light->outer_angle <= 180))
        return FAIL_INVALID(error, "its angles must be in order: 0, inner, outer, 180");
    return BRUME_OK;
}

static brume_status check_instance(const brume_instance *instance, size_t material_count,
                                   brume_error *error) {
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

static brume_status blame(const char *what, size_t index, brume_error *error) {
    error_prefix(error, "%s %zu", what, index);
    return BRUME_ERROR_INVALID;
}

static brume_status check_options(const brume_scene_options *options, brume_error *error) {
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
        if (material_check(&options->materials[i], error) != BRUME_OK)
            return blame("material", i, error);
    for (size_t i = 0; i < options->light_count; i++)
        if (check_light(&options->lights[i], error) != BRUME_OK)
            return blame("light", i, error);
    uint64_t groups = 0;
    for (size_t i = 0; i < options->instance_count; i++) {
        if (check_instance(&options->instances[i], options->material_count, error) != BRUME_OK)
            return blame("instance", i, error);
        groups += options->instances[i].mesh->group_count;
    }
    if (groups > MOST_GROUPS)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "the instances add up to more than the limit of about 100 billion triangles");
    return BRUME_OK;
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

static instance_data convert_instance(const brume_instance *instance, const brume_material *material,
                                      uint32_t number) {
    const affine m = placement(instance);
    instance_data out = {
        .groups = instance->mesh->groups,
        .group_count = (uint32_t)instance->mesh->group_count,
        .material = number,
        .id = instance->id,
        .alpha = material_alpha_mode(material, instance->mesh->least_alpha),
        .double_sided = material->double_sided,
        .mirrored = affine_determinant(&m) < 0,
    };
    memcpy(out.transform, m.rows, sizeof out.transform);
    memcpy(out.color, material->color, sizeof out.color);
    set_normal_matrix(&out, &m);
    return out;
}

static box instance_bounds(const brume_instance *instance) {
    const affine m = placement(instance);
    return box_transform(instance->mesh->bounds, &m);
}

/* Leaves out instances with no triangles, and sets `count` to the rest. */
static const sort_item *sort_instances(const brume_scene_options *options, sort_item *items, size_t *count) {
    box centers = BOX_EMPTY;
    *count = 0;
    for (size_t i = 0; i < options->instance_count; i++) {
        if (options->instances[i].mesh->triangle_count > 0) {
            centers = box_include(centers, box_center(instance_bounds(&options->instances[i])));
            items[(*count)++].index = i;
        }
    }
    for (size_t i = 0; i < *count; i++)
        items[i].key = morton_key(box_center(instance_bounds(&options->instances[items[i].index])),
                                  centers.low, box_longest_side(centers));
    return sort_by_key(items, *count);
}

/* Adds the groups of the scene's next instance. `open` bounds the last cluster. */
static bool add_to_clusters(brume_scene *scene, const brume_instance *instance, box *open) {
    const affine m = placement(instance);
    for (uint32_t group = 0; group < instance->mesh->group_count; group++) {
        if (scene->clusters.count == 0 ||
            scene->clusters.items[scene->clusters.count - 1].group_count == CLUSTER_GROUPS) {
            if (!LIST_PUSH(&scene->clusters, (cluster){.first_instance = (uint32_t)scene->instances.count,
                                                       .first_group = group}))
                return false;
            *open = BOX_EMPTY;
        }
        *open = box_union(*open, box_transform(instance->mesh->group_bounds[group], &m));
        scene->bounds = box_union(scene->bounds, *open);
        cluster *last = &scene->clusters.items[scene->clusters.count - 1];
        last->center = box_center(*open);
        last->extent = box_extent(*open);
        last->group_count++;
    }
    return true;
}

static bool add_instances(brume_scene *scene, const brume_scene_options *options,
                          const uint32_t *material_numbers) {
    sort_item *items = allocate(options->instance_count * 2, sizeof *items);
    bool fits = items && LIST_RESERVE(&scene->instances, options->instance_count);
    size_t count = 0;
    const sort_item *sorted = fits ? sort_instances(options, items, &count) : NULL;
    box open = BOX_EMPTY;
    for (size_t i = 0; fits && i < count; i++) {
        const brume_instance *instance = &options->instances[sorted[i].index];
        fits = add_to_clusters(scene, instance, &open);
        scene->instances.items[scene->instances.count++] = convert_instance(
            instance, &options->materials[instance->material], material_numbers[instance->material]);
        scene->triangle_count += instance->mesh->triangle_count;
    }
    free(items);
    return fits;
}

static bool build(brume_scene *scene, const brume_scene_options *options) {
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
    return built;
}

brume_status brume_scene_create(const brume_scene_options *options, brume_scene **scene, brume_error *error) {
    *scene = NULL;
    TRY(check_options(options, error));
    brume_scene *made = allocate_zeroed(1, sizeof *made);
    if (!made || !build(made, options)) {
        brume_scene_destroy(made);
        return FAIL_MEMORY(error);
    }
    *scene = made;
    return BRUME_OK;
}

void brume_scene_destroy(brume_scene *scene) {
    if (!scene)
        return;
    free(scene->instances.items);
    free(scene->clusters.items);
    free(scene->materials);
    free(scene->lights);
    free(scene);
}

brume_scene_summary brume_scene_summarize(const brume_scene *scene) {
    brume_scene_summary summary = {.triangles = scene->triangle_count, .instances = scene->instances.count};
    if (!box_is_empty(scene->bounds)) {
        dvec3_store(summary.min, scene->bounds.low);
        dvec3_store(summary.max, scene->bounds.high);
    }
    return summary;
}
