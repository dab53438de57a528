#include "io/document/layout.h"

#include "core/error.h"
#include "io/document/turn.h"

#include <stdlib.h>
#include <string.h>

/* A scatter's colour varies among this many copies of its materials. */
enum {
    TINTS = 16
};

typedef struct builder {
    brume_context *context;
    double time;
    brume_up up;
    layout *made;
    LIST(brume_instance) instances;
    LIST(brume_material) materials;
    LIST(brume_light) lights;
    brume_error *error;
} builder;

/* An object, its transform to the world, and the groups around it. */
typedef struct placed {
    const object_settings *object;
    affine transform; /* from the upright space of its geometry */
    uint32_t id;
    const struct placed *group;
} placed;

static affine object_transform(const object_settings *object) {
    if (object->has_matrix) {
        affine given;
        memcpy(given.rows, object->matrix, sizeof given.rows);
        return given;
    }
    affine m = turn_by(object->rotation);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            m.rows[row][column] *= object->scale[column];
        m.rows[row][3] = object->position[row];
    }
    return m;
}

static brume_instance move_instance(brume_instance instance, const affine *by, size_t material_shift) {
    affine m;
    memcpy(m.rows, instance.transform, sizeof m.rows);
    m = affine_multiply(by, &m);
    memcpy(instance.transform, m.rows, sizeof m.rows);
    instance.material += (uint32_t)material_shift;
    return instance;
}

static brume_light move_light(brume_light light, const affine *by) {
    dvec3_store(light.position, affine_point(by, dvec3_from(light.position)));
    dvec3_store_floats(light.direction,
                       dvec3_normalize(affine_direction(by, dvec3_from_floats(light.direction))));
    return light;
}

static brume_camera move_camera(brume_camera camera, const affine *by) {
    const dvec3 up = affine_direction(by, dvec3_normalize(dvec3_from(camera.up)));
    dvec3_store(camera.position, affine_point(by, dvec3_from(camera.position)));
    dvec3_store(camera.look_at, affine_point(by, dvec3_from(camera.look_at)));
    dvec3_store(camera.up, up);
    camera.ortho_height *= dvec3_length(up);
    camera.near_plane *= dvec3_length(up);
    camera.far_plane *= dvec3_length(up);
    return camera;
}

static void apply_maps(const object_settings *object, brume_material *material) {
    const surface_settings *surface = &object->surface;
    const brume_map tiled = {
        .transform = {{surface->texture_repeat[0], 0, 0}, {0, surface->texture_repeat[1], 0}}};
    if (object->normal_map) {
        material->normal_map = tiled;
        material->normal_map.texture = object->normal_map->texture;
        material->normal_scale = 1;
    }
    if (object->texture) {
        material->color_map = tiled;
        material->color_map.texture = object->texture->texture;
        if (object->texture->has_holes && material->alpha_mode == BRUME_ALPHA_OPAQUE)
            material->alpha_mode = BRUME_ALPHA_MASK;
    }
    if (object->lightmap) {
        material->lightmap.texture = object->lightmap->texture;
        material->lightmap_intensity = surface->lightmap_intensity * object->lightmap->peak;
    }
}

/* Only the keys that are given replace a material's own, the outermost group's first. */
static void apply_surface(const placed *at, brume_material *material) {
    if (at->group)
        apply_surface(at->group, material);
    const node *source = at->object->source;
    const surface_settings *surface = &at->object->surface;
    if (node_find(source, "color")) {
        memcpy(material->color, surface->color, sizeof material->color);
        if (surface->color[3] < 1)
            material->alpha_mode = BRUME_ALPHA_BLEND;
    }
    if (node_find(source, "emissive"))
        memcpy(material->emissive, surface->emissive, sizeof material->emissive);
    if (node_find(source, "roughness"))
        material->roughness = surface->roughness;
    if (node_find(source, "metallic"))
        material->metallic = surface->metallic;
    if (node_find(source, "translucency"))
        material->translucency = surface->translucency;
    if (node_find(source, "waves"))
        material->waves = surface->waves;
    material->reflect = surface->reflect;
    if (node_find(source, "double_sided"))
        material->double_sided = surface->double_sided;
    if (node_find(source, "unlit"))
        material->unlit = surface->unlit;
    for (int c = 0; c < 3; c++)
        material->emissive[c] *= surface->emissive_strength;
    apply_maps(at->object, material);
    if (node_find(source, "alpha_mode"))
        material->alpha_mode = surface->alpha_mode;
}

static brume_status make_room(builder *build, size_t instances, size_t materials, size_t lights) {
    if (build->instances.count + instances > BRUME_MAX_INSTANCES)
        return FAIL(build->error, BRUME_ERROR_LIMIT, "the objects pass the limit of %d instances",
                    BRUME_MAX_INSTANCES);
    if (build->materials.count + materials > BRUME_MAX_SCENE_FILE_MATERIALS)
        return FAIL(build->error, BRUME_ERROR_LIMIT, "the objects pass the limit of %d materials",
                    BRUME_MAX_SCENE_FILE_MATERIALS);
    if (build->lights.count + lights > BRUME_MAX_LIGHTS)
        return FAIL(build->error, BRUME_ERROR_LIMIT, "the scene passes the limit of %d lights",
                    BRUME_MAX_LIGHTS);
    if (LIST_RESERVE(&build->instances, instances) && LIST_RESERVE(&build->materials, materials) &&
        LIST_RESERVE(&build->lights, lights))
        return BRUME_OK;
    return FAIL_MEMORY(build->error);
}

/* These three append to lists that have room. */
static void add_material(builder *build, const placed *at, brume_material material) {
    apply_surface(at, &material);
    build->materials.items[build->materials.count++] = material;
}

static void add_instance(builder *build, const placed *at, brume_instance instance) {
    instance.id = at->id;
    build->instances.items[build->instances.count++] =
        move_instance(instance, &at->transform, build->materials.count);
}

static void add_light(builder *build, const placed *at, brume_light light) {
    light.radius = at->object->lamps.radius;
    light.shadows = at->object->lamps.shadows;
    build->lights.items[build->lights.count++] = move_light(light, &at->transform);
}

static double clip_duration(const brume_model *loaded, int32_t animation) {
    const brume_model_summary contents = brume_model_summarize(loaded);
    double duration = 0;
    for (size_t i = 0; i < contents.animation_count; i++)
        if (animation == BRUME_ANIMATION_AUTO || (size_t)animation == i)
            duration = MAX(duration, contents.animation_durations[i]);
    return duration;
}

static brume_status find_pose(builder *build, const object_settings *object, const brume_pose **pose) {
    shared_pose wanted = {object->geometry->model,
                          .moment = {.animation = object->animation_index, .loop = object->loop}};
    const double duration = clip_duration(wanted.model, object->animation_index);
    if (duration > 0)
        wanted.moment.time = object->time + object->speed * build->time;
    if (object->speed > 0)
        build->made->duration = MAX(build->made->duration, duration / object->speed);

    for (size_t i = 0; i < build->made->poses.count; i++) {
        const shared_pose *known = &build->made->poses.items[i];
        *pose = &known->pose;
        if (known->model == wanted.model && known->moment.animation == wanted.moment.animation &&
            known->moment.time == wanted.moment.time && known->moment.loop == wanted.moment.loop)
            return BRUME_OK;
    }
    if (!LIST_PUSH(&build->made->poses, wanted))
        return FAIL_MEMORY(build->error);
    brume_pose *fresh = &build->made->poses.items[build->made->poses.count - 1].pose;
    *pose = fresh;
    return brume_model_pose(build->context, wanted.model, &wanted.moment, fresh, build->error);
}

static brume_status add_model(builder *build, const placed *at) {
    const brume_model_summary contents = brume_model_summarize(at->object->geometry->model);
    const brume_pose *pose;
    TRY(find_pose(build, at->object, &pose));
    TRY(make_room(build, pose->instance_count, contents.material_count, pose->light_count));
    for (size_t i = 0; i < pose->instance_count; i++)
        add_instance(build, at, pose->instances[i]);
    for (size_t i = 0; i < contents.material_count; i++)
        add_material(build, at, contents.materials[i]);
    for (size_t i = 0; i < pose->light_count; i++)
        add_light(build, at, pose->lights[i]);
    for (size_t i = 0; i < pose->camera_count; i++)
        if (!LIST_PUSH(&build->made->cameras, (model_camera){move_camera(pose->cameras[i], &at->transform),
                                                             pose->camera_aspects[i]}))
            return FAIL_MEMORY(build->error);
    return BRUME_OK;
}

static brume_status add_mesh(builder *build, const placed *at, const brume_mesh *mesh) {
    TRY(make_room(build, 1, 1, 0));
    brume_instance instance = brume_instance_defaults();
    instance.mesh = mesh;
    add_instance(build, at, instance);
    return BRUME_OK;
}

/* A shape, a program's mesh or a terrain: meshes that share one material. */
static brume_status add_solid(builder *build, const placed *at) {
    const object_settings *object = at->object;
    const asset *made = object->geometry;
    if (object->kind == OBJECT_TERRAIN) {
        for (size_t i = 0; i < terrain_patch_count(made->terrain); i++)
            TRY(add_mesh(build, at, terrain_patch(made->terrain, i)));
        add_material(build, at, terrain_material(made->terrain));
        return BRUME_OK;
    }
    const bool is_shape = object->kind == OBJECT_SHAPE;
    TRY(add_mesh(build, at, is_shape ? made->mesh : object->mesh));
    add_material(build, at, is_shape ? shape_material(object->shape) : brume_material_defaults());
    if (is_shape && made->trunk) { /* the surface keys are for the needles alone */
        TRY(add_mesh(build, at, made->trunk));
        build->materials.items[build->materials.count++] = shape_bark();
    }
    return BRUME_OK;
}

/* Lighter or darker by `tint`'s place in the run, and warmer or cooler in a shuffled order. */
static brume_material tint_material(brume_material material, size_t tint, float variation) {
    const float lightness = variation * (2 * (float)tint / (TINTS - 1) - 1);
    const float warmth = variation * (2 * (float)(tint * 7 % TINTS) / (TINTS - 1) - 1);
    const double stops[3] = {lightness + 0.6 * warmth, lightness, lightness - 0.4 * warmth};
    for (int c = 0; c < 3; c++)
        material.color[c] = (float)fmin(material.color[c] * power(2, stops[c]), 1);
    return material;
}

static brume_status add_object(builder *build, const object_settings *object, const affine *outer,
                               uint32_t id, const placed *group);

/* Builds the object once at the ends of the lists, then copies it to every placement, the first one last. */
static brume_status add_scatter(builder *build, const scatter_settings *scatter, const placed *ground) {
    const size_t count = (size_t)scatter->options.count, tints = scatter->color_variation > 0 ? TINTS : 1;
    if (count == 0)
        return BRUME_OK;
    const size_t first_instance = build->instances.count, first_material = build->materials.count,
                 first_light = build->lights.count, camera_count = build->made->cameras.count;
    const affine upright = world_to_upright(build->up);
    TRY(add_object(build, scatter->object, &upright, ground->id, NULL));
    build->made->cameras.count = camera_count;
    const size_t instances = build->instances.count - first_instance,
                 materials = build->materials.count - first_material,
                 lights = build->lights.count - first_light;
    TRY(node_blame(scatter->source,
                   make_room(build, instances * (count - 1), materials * (tints - 1), lights * (count - 1)),
                   build->error));

    for (size_t i = materials * tints; i-- > 0;)
        build->materials.items[first_material + i] = tint_material(
            build->materials.items[first_material + i % materials], i / materials, scatter->color_variation);
    for (size_t copy = count; copy-- > 0;) {
        const affine m = affine_multiply(&ground->transform, &scatter->placements[copy]);
        for (size_t i = first_instance; i < first_instance + instances; i++)
            build->instances.items[i + copy * instances] =
                move_instance(build->instances.items[i], &m, copy % tints * materials);
        for (size_t i = first_light; i < first_light + lights; i++)
            build->lights.items[i + copy * lights] = move_light(build->lights.items[i], &m);
    }
    build->instances.count = first_instance + instances * count;
    build->materials.count = first_material + materials * tints;
    build->lights.count = first_light + lights * count;
    return BRUME_OK;
}

/* `id` is that of its members too, unless they have their own. */
static brume_status add_object(builder *build, const object_settings *object, const affine *outer,
                               uint32_t id, const placed *group) {
    const affine own = object_transform(object), stand = upright_to_world(build->up);
    placed at = {object, affine_multiply(outer, &own), node_find(object->source, "id") ? object->id : id,
                 group};
    if (object->kind == OBJECT_GROUP) {
        for (size_t i = 0; i < object->group.count; i++)
            TRY(add_object(build, &object->group.items[i], &at.transform, at.id, &at));
        return BRUME_OK;
    }
    if (object->kind != OBJECT_MESH) /* which a program gives in the world's own axes */
        at.transform = affine_multiply(&at.transform, &stand);
    TRY(node_blame(object->source,
                   object->kind == OBJECT_MODEL ? add_model(build, &at) : add_solid(build, &at),
                   build->error));
    for (size_t i = 0; object->kind == OBJECT_TERRAIN && i < object->scatter.count; i++)
        TRY(add_scatter(build, &object->scatter.items[i], &at));
    return BRUME_OK;
}

static brume_status build_scene(builder *build, const scene_settings *settings) {
    TRY(node_blame(node_find(settings->source, "lights.lamps"), make_room(build, 0, 0, settings->lamps.count),
                   build->error));
    for (size_t i = 0; i < settings->lamps.count; i++)
        build->lights.items[build->lights.count++] = settings->lamps.items[i].light;
    for (size_t i = 0; i < settings->objects.count; i++)
        TRY(add_object(build, &settings->objects.items[i], &AFFINE_IDENTITY, (uint32_t)i + 1, NULL));

    brume_scene_options options = brume_scene_defaults();
    options.instances = build->instances.items;
    options.instance_count = build->instances.count;
    options.materials = build->materials.items;
    options.material_count = build->materials.count;
    options.lights = build->lights.items;
    options.light_count = build->made->light_count = build->lights.count;
    return node_blame(node_find(settings->source, "objects"),
                      brume_scene_create(&options, &build->made->scene, build->error), build->error);
}

brume_status layout_create(brume_context *context, const scene_settings *settings, double time, layout *made,
                           brume_error *error) {
    *made = (layout){0};
    builder build = {.context = context, .time = time, .up = settings->view.up, .made = made, .error = error};
    const brume_status status = build_scene(&build, settings);
    free(build.instances.items);
    free(build.materials.items);
    free(build.lights.items);
    return status;
}

void layout_release(layout *made) {
    brume_scene_destroy(made->scene);
    for (size_t i = 0; i < made->poses.count; i++)
        brume_pose_release(&made->poses.items[i].pose);
    free(made->poses.items);
    free(made->cameras.items);
    *made = (layout){0};
}

brume_status layout_count_triangles(brume_context *context, object_settings *object, uint64_t *count,
                                    brume_error *error) {
    const scene_settings alone = {.objects = {object, 1}};
    layout made;
    const brume_status status = layout_create(context, &alone, 0, &made, error);
    *count = status == BRUME_OK ? brume_scene_summarize(made.scene).triangles : 0;
    layout_release(&made);
    return status;
}
