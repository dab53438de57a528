#include "io/document/rules.h"

#include "core/error.h"
#include "core/numeric.h"
#include "fog/keys.h"
#include "io/document/turn.h"

#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether `key` is in force, when it stands for all of `others` at once. `others` ends in NULL. */
static brume_status replaces(const node *source, const char *key, const char *const *others, bool *in_force,
                             brume_error *error) {
    *in_force = node_find(source, key);
    for (; *others && *in_force; others++) {
        int picked;
        TRY(pick_one(source, NAMES(key, *others), &picked, error));
        *in_force = picked == 0;
    }
    return BRUME_OK;
}

void start_lamp(void *record) {
    ((lamp_settings *)record)->light = brume_light_defaults();
}

brume_status finish_lamp(void *record, brume_error *error) {
    const lamp_settings *lamp = record;
    if (lamp->light.inner_angle >= lamp->light.outer_angle)
        return FAIL_AT(lamp->source, error, "a lamp's outer_angle must exceed its inner_angle");
    return BRUME_OK;
}

void start_body(void *record) {
    ((body_settings *)record)->body = brume_body_defaults();
}

brume_status finish_body(void *record, brume_error *error) {
    body_settings *settings = record;
    brume_body *body = &settings->body;
    int shape;
    TRY(pick_one(settings->source, NAMES("box", "sphere"), &shape, error));
    if (shape < 0)
        return FAIL_AT(settings->source, error,
                       "an item of fog.atmosphere.bodies needs a 'box' or a 'sphere'");
    body->shape = shape == 0 ? BRUME_BODY_BOX : BRUME_BODY_SPHERE;
    body->noise.enabled = node_find(settings->source, "noise");
    const affine turn = turn_by(settings->rotation);
    for (int axis = 0; axis < 3; axis++)
        dvec3_store(body->axes[axis], affine_column(&turn, axis));
    return BRUME_OK;
}

/* Turns on the parts that are present, in the file's own fog or a volume's. */
static brume_status finish_fog(const node *source, float visibility, brume_fog *fog, brume_error *error) {
    fog->distance.enabled = node_find(source, "fog.distance");
    fog->height.enabled = node_find(source, "fog.height");
    fog->atmosphere.enabled = node_find(source, "fog.atmosphere");
    fog->scattering.enabled = node_find(source, "fog.atmosphere.scattering");
    fog->noise.enabled = node_find(source, "fog.atmosphere.noise");
    int measure;
    TRY(pick_one(source, NAMES("fog.atmosphere.density", "fog.atmosphere.visibility"), &measure, error));
    if (measure == 1)
        fog->atmosphere.first.density = (float)(-natural_log(0.05) / visibility);
    return BRUME_OK;
}

void start_volume(void *record) {
    ((volume_settings *)record)->volume = brume_volume_defaults();
}

brume_status finish_volume(void *record, brume_error *error) {
    static const fog_key fog_keys[] = {FOG_KEYS(FOG_KEY_ROW) LIT_FOG_KEYS(FOG_KEY_ROW)};
    volume_settings *settings = record;
    brume_volume *volume = &settings->volume;
    int shape;
    TRY(pick_one(settings->source, NAMES("box", "sphere"), &shape, error));
    volume->shape = shape < 0 ? BRUME_VOLUME_GLOBAL : shape == 0 ? BRUME_VOLUME_BOX : BRUME_VOLUME_SPHERE;

    const node *fog = node_find(settings->source, "fog");
    for (size_t key = 0; key < COUNT_OF(fog_keys); key++)
        if (node_find(fog, fog_keys[key].name))
            volume->keys |= BRUME_FOG_KEY_BIT(key);
    if (node_find(fog, "atmosphere.visibility"))
        volume->keys |= BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_ATMOSPHERE_DENSITY);
    return finish_fog(settings->source, settings->visibility, &volume->fog, error);
}

void start_scatter(void *record) {
    ((scatter_settings *)record)->options = scatter_defaults();
}

brume_status finish_scatter(void *record, brume_error *error) {
    const scatter_settings *scatter = record;
    const scatter_options *options = &scatter->options;
    const struct {
        const char *name;
        const float *ends;
    } ranges[] = {{"x", options->x},           {"y", scatter->y},         {"z", options->z},
                  {"height", options->height}, {"slope", options->slope}, {"scale", options->scale}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (ranges[i].ends[0] > ranges[i].ends[1])
            return FAIL_AT(node_find(scatter->source, ranges[i].name), error,
                           "a scatter's %s is [lowest, highest], in that order", ranges[i].name);
    return scatter->object ? BRUME_OK : FAIL_AT(scatter->source, error, "a scatter needs an 'object'");
}

void start_object(void *record) {
    *(object_settings *)record = (object_settings){
        .scale = {1, 1, 1},
        .surface = {.emissive_strength = 1,
                    .texture_repeat = {1, 1},
                    .lightmap_intensity = 1,
                    .waves = brume_material_defaults().waves},
        .speed = 1,
        .loop = true,
        .lamps = brume_light_defaults(),
        .terrain = terrain_defaults(),
    };
}

/* Keys that would do nothing on this object. */
static brume_status refuse_idle_keys(const object_settings *object, brume_error *error) {
    const bool is_plane = object->kind == OBJECT_SHAPE && object->shape == SHAPE_PLANE;
    const bool has_uvs = object->kind != OBJECT_SHAPE || object->shape < SHAPE_CONIFER;
    const struct {
        const char *key, *needs;
        bool has_it;
    } rules[] = {
        {"reflect", "'shape: plane'", is_plane},
        {"waves", "'shape: plane'", is_plane},
        {"normal_map", "a shape that has UVs", has_uvs},
        {"texture", "a shape that has UVs",
         has_uvs || object->shape == SHAPE_CONIFER /* as in older files */},
        {"lamps", "'model'", object->model},
        {"texture_repeat", "'texture' or 'normal_map'",
         object->surface.texture || object->surface.normal_map},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const node *value = rules[i].has_it ? NULL : node_find(object->source, rules[i].key);
        if (value)
            return FAIL_AT(value, error, "%s applies only with %s", rules[i].key, rules[i].needs);
    }
    return BRUME_OK;
}

brume_status finish_object(void *record, brume_error *error) {
    object_settings *object = record;
    int kind;
    TRY(pick_one(object->source, NAMES("model", "shape", "terrain", "group", "mesh"), &kind, error));
    if (kind < 0)
        return FAIL_AT(object->source, error,
                       "an object needs one of 'model', 'shape', 'terrain' and 'group'");
    object->kind = (object_kind)kind;
    if (object->segments == 0)
        object->segments = shape_default_segments(object->shape);
    if (node_find(object->source, "waves") && !node_find(object->source, "waves.height"))
        object->surface.waves.height = object->surface.waves.length / 50; /* a light breeze */
    TRY(replaces(object->source, "matrix", NAMES("position", "rotation", "scale"), &object->has_matrix,
                 error));
    return refuse_idle_keys(object, error);
}

void start_scene(void *record) {
    *(scene_settings *)record = (scene_settings){
        .size = {1920, 1080},
        .fps = 30,
        .view = brume_view_defaults(),
        .camera.zoom = 1,
        .sky = brume_sky_defaults(),
        .ambient[3] = 1,
        .cubemap_size = BRUME_DEFAULT_CUBEMAP_SIZE,
        .cubemap_blur = BRUME_DEFAULT_CUBEMAP_BLUR,
    };
}

/* Level, whichever axis is up. */
static dvec3 one_step_ahead(const scene_settings *scene, const double position[3]) {
    return dvec3_add(dvec3_from(position), to_world(scene->view.up, (dvec3){0, 0, -1}));
}

/* A waypoint inherits what it leaves out from the one before, and the first from the camera. */
static brume_status finish_path(scene_settings *scene, brume_error *error) {
    waypoint previous = {.time = -1, .fov = scene->view.camera.fov};
    memcpy(previous.position, scene->view.camera.position, sizeof previous.position);
    memcpy(previous.look_at, scene->view.camera.look_at, sizeof previous.look_at);
    bool has_target = scene_has(scene, "camera.look_at");
    for (size_t i = 0; i < scene->camera.path.count; i++) {
        waypoint *point = &scene->camera.path.items[i];
        if (!node_find(point->source, "time"))
            point->time = previous.time + 1;
        if (!node_find(point->source, "fov"))
            point->fov = previous.fov;
        if (!node_find(point->source, "position"))
            memcpy(point->position, previous.position, sizeof point->position);
        if (node_find(point->source, "look_at"))
            has_target = true;
        else if (has_target)
            memcpy(point->look_at, previous.look_at, sizeof point->look_at);
        else
            dvec3_store(point->look_at, one_step_ahead(scene, point->position));
        if (point->time - previous.time < 1e-6)
            return FAIL_AT(point->source, error, "the times of camera.path must rise");
        previous = *point;
    }
    return BRUME_OK;
}

static brume_status follow_matrix(scene_settings *scene, brume_error *error) {
    brume_camera *camera = &scene->view.camera;
    scene->camera.path.count = 0;
    if (camera->aperture > 0 && camera->focus == 0)
        return FAIL_AT(node_find(scene->source, "camera.aperture"), error,
                       "camera.aperture needs camera.focus, since camera.matrix looks at no point");
    return node_blame(node_find(scene->source, "camera.matrix"),
                      brume_camera_set_matrix(camera, scene->camera.matrix, scene->camera.axes, error),
                      error);
}

static brume_status finish_camera(scene_settings *scene, brume_error *error) {
    brume_camera *camera = &scene->view.camera;
    int lens;
    TRY(pick_one(scene->source, NAMES("camera.fov", "camera.ortho_height", "camera.intrinsics"), &lens,
                 error));
    camera->projection =
        scene->camera.orthographic ? BRUME_PROJECTION_ORTHOGRAPHIC : (brume_projection)MAX(lens, 0);
    if (lens == BRUME_PROJECTION_INTRINSICS && !(camera->intrinsics[0] > 0 && camera->intrinsics[1] > 0))
        return FAIL_AT(node_find(scene->source, "camera.intrinsics"), error,
                       "camera.intrinsics is [fx, fy, cx, cy], with fx and fy above 0");
    if (camera->near_plane >= camera->far_plane)
        return FAIL_AT(node_find(scene->source, "camera.far"), error, "camera.far must exceed camera.near");

    TRY(replaces(scene->source, "camera.matrix",
                 NAMES("camera.position", "camera.look_at", "camera.up", "camera.path", "camera.from_model"),
                 &scene->camera.has_matrix, error));
    if (scene->camera.has_matrix)
        return follow_matrix(scene, error);
    if (scene_has(scene, "camera.axes") && !scene_has(scene, "camera.matrix"))
        return FAIL_AT(node_find(scene->source, "camera.axes"), error,
                       "camera.axes applies only with 'camera.matrix'");

    const dvec3 position = dvec3_from(camera->position);
    if (!scene_has(scene, "camera.up"))
        dvec3_store(camera->up, to_world(scene->view.up, dvec3_from(camera->up)));
    if (!scene_has(scene, "camera.look_at"))
        dvec3_store(camera->look_at, one_step_ahead(scene, camera->position));
    else if (scene_has(scene, "camera.position") &&
             dvec3_length(dvec3_sub(position, dvec3_from(camera->look_at))) == 0)
        return FAIL_AT(node_find(scene->source, "camera.look_at"), error,
                       "camera.look_at must differ from camera.position");
    return finish_path(scene, error);
}

static brume_status finish_sky(scene_settings *scene, brume_error *error) {
    static const char *const gradient_keys[] = {"sky.zenith",        "sky.horizon",  "sky.ground",
                                                "sky.horizon_width", "sky.glow",     "sky.glow_width",
                                                "sky.sun_color",     "sky.sun_size", "sky.sun_direction"};
    int kind = BRUME_SKY_PROCEDURAL;
    for (size_t i = 0; i < COUNT_OF(gradient_keys); i++) {
        int picked;
        TRY(pick_one(scene->source, NAMES(gradient_keys[i], "sky.color", "sky.image"), &picked, error));
        kind = MAX(picked, BRUME_SKY_PROCEDURAL);
        if (picked == BRUME_SKY_PROCEDURAL)
            break;
    }
    scene->sky.kind = (brume_sky_kind)kind;
    /* The view turns the sky, so a glow that follows the sun starts turned back. */
    const bool follows_sun = !scene_has(scene, "sky.sun_direction");
    const dvec3 glow = to_upright(scene->view.up, dvec3_from_floats(follows_sun ? scene->view.sun.direction
                                                                                : scene->sky.sun_direction));
    dvec3_store_floats(scene->sky.sun_direction,
                       follows_sun ? turn_about_y(glow, -scene->view.sky_rotation) : glow);

    const node *backdrop = node_find(scene->source, "sky.backdrop");
    if (backdrop && backdrop->kind != NODE_MAPPING)
        scene->view.backdrop.type = BRUME_BACKDROP_COLOR;
    else if (backdrop && !node_find(backdrop, "blur"))
        return FAIL_AT(backdrop, error, "sky.backdrop must be a colour, or {blur: DEGREES}");
    else if (scene->view.backdrop.blur > 0)
        scene->view.backdrop.type = BRUME_BACKDROP_BLURRED;
    if (scene->view.sun.from_sky && kind == BRUME_SKY_PROCEDURAL) /* whose glow follows the sun */
        return FAIL_AT(node_find(scene->source, "lights.sun.direction"), error,
                       "lights.sun.direction: sky applies only with 'sky.image'");
    return BRUME_OK;
}

static void finish_light(scene_settings *scene) {
    brume_view *view = &scene->view;
    view->ambient_from_sky = scene->ambient[3] == 1;
    if (!view->ambient_from_sky)
        memcpy(view->ambient, scene->ambient, sizeof view->ambient);
    view->sun.from_sky = scene->sun_direction[3] == 1;
    if (scene_has(scene, "lights.sun.direction") && !view->sun.from_sky)
        memcpy(view->sun.direction, scene->sun_direction, sizeof view->sun.direction);
    else
        dvec3_store_floats(view->sun.direction, to_world(view->up, dvec3_from_floats(view->sun.direction)));
    if (scene_has(scene, "lights.occlusion") && !scene_has(scene, "lights.occlusion.strength"))
        view->occlusion.strength = 1;
    if (scene_has(scene, "image.bloom") && !scene_has(scene, "image.bloom.strength"))
        view->bloom = 0.04F;
}

static brume_status finish_scene_fog(scene_settings *scene, brume_error *error) {
    brume_fog *fog = &scene->view.fog;
    TRY(finish_fog(scene->source, scene->visibility, fog, error));
    if (scene_has(scene, "fog.atmosphere.second") && !scene_has(scene, "fog.atmosphere.second.density"))
        fog->atmosphere.second.density = brume_fog_defaults().atmosphere.first.density;
    if (scene_has(scene, "fog.atmosphere.sun_glow") && !scene_has(scene, "fog.atmosphere.sun_glow.intensity"))
        fog->atmosphere.glow_intensity = 1;

    if (scene->bodies.count > BRUME_MAX_BODIES)
        return node_blame(
            scene->bodies.items[BRUME_MAX_BODIES].source,
            FAIL(error, BRUME_ERROR_LIMIT, "fog.atmosphere.bodies passes the limit of %d", BRUME_MAX_BODIES),
            error);
    bool scatters = fog->scattering.enabled;
    for (size_t i = 0; i < scene->volumes.count; i++)
        scatters |= scene->volumes.items[i].volume.fog.scattering.enabled;
    if (!scene_has(scene, "fog.atmosphere.blur"))
        scene->atmosphere_blur = scatters ? BRUME_SCATTERING_BLUR : scene->cubemap_blur;

    int coloring;
    TRY(pick_one(scene->source, NAMES("fog.distance.color", "fog.distance.cubemap"), &coloring, error));
    if (coloring == 1)
        fog->distance.sky_share = 1;
    else
        scene->cubemap = NULL;

    if (fog->distance.curve >= BRUME_FOG_CURVE_EXP && !scene_has(scene, "fog.distance.end"))
        fog->distance.end += MAX(fog->distance.start, 0); /* these curves have no end to get wrong */
    if (fog->distance.end <= fog->distance.start)
        return FAIL_AT(node_find(scene->source, scene_has(scene, "fog.distance.end") ? "fog.distance.end"
                                                                                     : "fog.distance.start"),
                       error, "fog.distance.end (%g) must exceed fog.distance.start (%g)", fog->distance.end,
                       fog->distance.start);
    return BRUME_OK;
}

brume_status finish_scene(void *record, brume_error *error) {
    scene_settings *scene = record;
    if (scene->view.samples != 1 && scene->view.samples != 4)
        return FAIL_AT(node_find(scene->source, "image.samples"), error,
                       "image.samples must be 1 or 4, not %d", scene->view.samples);
    finish_light(scene);
    TRY(finish_camera(scene, error));
    TRY(finish_sky(scene, error));
    return finish_scene_fog(scene, error);
}
