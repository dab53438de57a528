#include "io/document/rules.h"

#include "core/error.h"
#include "core/numeric.h"
#include "fog/keys.h"
#include "io/document/turn.h"

#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

void start_lamp(void *record) {
    ((lamp_settings *)record)->light = brume_light_defaults();
}

brume_status finish_lamp(void *record, brume_error *error) {
    const lamp_settings *lamp = record;
    if (lamp->light.inner_angle >= lamp->light.outer_angle)
        return FAIL_AT(lamp->source, error, "a lamp's outer_angle must exceed its inner_angle");
    return BRUME_OK;
}

/* Turns on the parts that are present, in the file's own fog or a volume's. */
static brume_status finish_fog(const node *source, float visibility, brume_fog *fog, brume_error *error) {
    fog->distance.enabled = node_find(source, "fog.distance");
    fog->height.enabled = node_find(source, "fog.height");
    fog->atmosphere.enabled = node_find(source, "fog.atmosphere");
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
    static const fog_key fog_keys[] = {FOG_KEYS(FOG_KEY_ROW)};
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
    } ranges[] = {{"x", options->x},
                  {"z", options->z},
                  {"height", options->height},
                  {"slope", options->slope},
                  {"scale", options->scale}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (ranges[i].ends[0] > ranges[i].ends[1])
            return FAIL_AT(node_find(scatter->source, ranges[i].name), error,
                           "a scatter's %s is [lowest, highest], in that order", ranges[i].name);
    return scatter->object ? BRUME_OK : FAIL_AT(scatter->source, error, "a scatter needs an 'object'");
}

void start_object(void *record) {
    *(object_settings *)record = (object_settings){
        .scale = {1, 1, 1},
        .surface = {.emissive_strength = 1, .texture_repeat = {1, 1}, .lightmap_intensity = 1},
        .speed = 1,
        .loop = true,
        .terrain = terrain_defaults(),
    };
}

brume_status finish_object(void *record, brume_error *error) {
    object_settings *object = record;
    int kind;
    TRY(pick_one(object->source, NAMES("model", "shape", "terrain", "group"), &kind, error));
    if (kind < 0)
        return FAIL_AT(object->source, error,
                       "an object needs one of 'model', 'shape', 'terrain' and 'group'");
    object->kind = (object_kind)kind;
    if (object->segments == 0)
        object->segments = shape_default_segments(object->shape);
    return BRUME_OK;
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
            dvec3_store(point->look_at, dvec3_add(dvec3_from(point->position), (dvec3){0, 0, -1}));
        if (point->time - previous.time < 1e-6)
            return FAIL_AT(point->source, error, "the times of camera.path must rise");
        previous = *point;
    }
    return BRUME_OK;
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

    const dvec3 position = dvec3_from(camera->position);
    if (!scene_has(scene, "camera.look_at"))
        dvec3_store(camera->look_at, dvec3_add(position, (dvec3){0, 0, -1}));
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
    if (!scene_has(scene, "sky.sun_direction")) { /* the view turns the sky, so its glow starts turned back */
        const dvec3 sun = dvec3_from_floats(scene->view.sun.direction);
        dvec3_store_floats(scene->sky.sun_direction, turn_about_y(sun, -scene->view.sky_rotation));
    }
    return BRUME_OK;
}

static brume_status finish_scene_fog(scene_settings *scene, brume_error *error) {
    brume_fog *fog = &scene->view.fog;
    TRY(finish_fog(scene->source, scene->visibility, fog, error));
    if (scene_has(scene, "fog.atmosphere.second") && !scene_has(scene, "fog.atmosphere.second.density"))
        fog->atmosphere.second.density = brume_fog_defaults().atmosphere.first.density;
    if (scene_has(scene, "fog.atmosphere.sun_glow") && !scene_has(scene, "fog.atmosphere.sun_glow.intensity"))
        fog->atmosphere.glow_intensity = 1;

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
    scene->view.ambient_from_sky = scene->ambient[3] == 1;
    if (!scene->view.ambient_from_sky)
        memcpy(scene->view.ambient, scene->ambient, sizeof scene->view.ambient);
    TRY(finish_camera(scene, error));
    TRY(finish_sky(scene, error));
    return finish_scene_fog(scene, error);
}
