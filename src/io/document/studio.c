#include "io/document/studio.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/document/turn.h"
#include "shape/noise.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOM_WIDTH = 256,
    ROOM_HEIGHT = 128,
};

static const float KEY_INTENSITY = 0.55F, KEY_ANGLE = 24, FLOOR_SHADOW = 0.8F, BACKDROP = 0.86F, SKY_BLUR = 3;
static const float OCCLUSION = 0.8F; /* the rest stands for light that bounces, or a white crevice is black */

/* Round soft lights. They give metal something to mirror, and part a model's sides by their brightness. */
static const struct soft_light {
    double azimuth, elevation;
    double radius; /* degrees to half its brightness */
    double brightness;
} SOFT_LIGHTS[] = {
    {-32, 45, 20, 2.6}, /* the key, around the sun */
    {100, 15, 22, 1.1}, /* the fill */
    {200, 35, 16, 3},   /* the rim */
};

static double room_brightness(dvec3 direction, const dvec3 *centres) {
    double level = 0.2 + 0.16 * smooth_step(-0.5F, 0.7F, (float)direction.y);
    for (size_t i = 0; i < COUNT_OF(SOFT_LIGHTS); i++) {
        const double chord = dvec3_length(dvec3_sub(direction, centres[i]));
        const double reach = SOFT_LIGHTS[i].radius * PI / 180;
        level += SOFT_LIGHTS[i].brightness * (1 - smooth_step(0.7F, 1.3F, (float)(chord / reach)));
    }
    return level;
}

brume_status studio_create_sky(brume_context *context, brume_sky **sky, brume_error *error) {
    float(*pixels)[ROOM_WIDTH][3] = allocate(ROOM_HEIGHT, sizeof *pixels);
    if (!pixels)
        return FAIL_MEMORY(error);
    dvec3 centres[COUNT_OF(SOFT_LIGHTS)], level[ROOM_WIDTH];
    for (size_t i = 0; i < COUNT_OF(SOFT_LIGHTS); i++)
        centres[i] = orbit_direction(SOFT_LIGHTS[i].azimuth, SOFT_LIGHTS[i].elevation);
    for (int x = 0; x < ROOM_WIDTH; x++) /* -Z is in the middle */
        level[x] = orbit_direction(-360 * (x + 0.5) / ROOM_WIDTH, 0);
    for (int y = 0; y < ROOM_HEIGHT; y++) {
        const dvec3 tilt = orbit_direction(0, 90 - 180 * (y + 0.5) / ROOM_HEIGHT);
        for (int x = 0; x < ROOM_WIDTH; x++) {
            const dvec3 direction = {level[x].x * tilt.z, tilt.y, level[x].z * tilt.z};
            pixels[y][x][0] = pixels[y][x][1] = pixels[y][x][2] = (float)room_brightness(direction, centres);
        }
    }
    const brume_image room = brume_image_packed(pixels, ROOM_WIDTH, ROOM_HEIGHT, BRUME_FORMAT_RGB_FLOAT);
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_IMAGE;
    options.images = &room;
    options.image_count = 1;
    const brume_status status = brume_sky_create(context, &options, sky, error);
    free(pixels);
    return status;
}

/* Whether the scene says what its sky is, and not just how it is turned, scaled or hidden. */
static bool names_a_sky(const scene_settings *settings) {
    const node *sky = node_find(settings->source, "sky");
    for (size_t i = 0; sky && i < sky->count; i += 2) {
        const char *key = sky->items[i]->text;
        if (strcmp(key, "rotation") != 0 && strcmp(key, "intensity") != 0 && strcmp(key, "backdrop") != 0 &&
            !node_is_null(sky->items[i + 1]))
            return true;
    }
    return false;
}

static void set_light(scene_settings *settings) {
    brume_view *view = &settings->view;
    if (settings->sky.kind == BRUME_SKY_IMAGE && !scene_has(settings, "lights.sun.direction"))
        view->sun.from_sky = true;
    if (!scene_has(settings, "lights.sun.intensity") && settings->studio.has_sky)
        view->sun.intensity = KEY_INTENSITY;
    if (!scene_has(settings, "lights.sun.angle"))
        view->sun.angle = view->sun.from_sky ? KEY_ANGLE / 6 : KEY_ANGLE;
    if (!scene_has(settings, "lights.occlusion"))
        view->occlusion.strength = OCCLUSION;
}

void studio_apply(scene_settings *settings) {
    brume_view *view = &settings->view;
    studio_settings *studio = &settings->studio;
    studio->enabled = true;
    /* Fog takes its colour from the sky and fades into it, so it needs one that is fit to be seen. */
    studio->has_sky = !names_a_sky(settings) && !scene_has(settings, "fog") && settings->volumes.count == 0;
    studio->meters =
        studio->has_sky || (settings->sky.kind == BRUME_SKY_IMAGE && !scene_has(settings, "image.exposure") &&
                            !scene_has(settings, "sky.intensity"));
    if (!scene_has(settings, "studio.floor"))
        studio->floor = !view->transparent && settings->objects.count == 1;
    set_light(settings);
    if (!scene_has(settings, "image.tonemap"))
        view->tonemap = BRUME_TONEMAP_NEUTRAL;
    if (scene_has(settings, "sky.backdrop"))
        return;
    if (studio->has_sky)
        view->backdrop = (brume_backdrop){BRUME_BACKDROP_COLOR, .color = {BACKDROP, BACKDROP, BACKDROP}};
    else if (settings->sky.kind == BRUME_SKY_IMAGE)
        view->backdrop = (brume_backdrop){BRUME_BACKDROP_BLURRED, .blur = SKY_BLUR};
}

static void lay_floor(const brume_scene *scene, const subject *shown, brume_view *view) {
    double down[3], lowest[3];
    dvec3_store(down, to_world(view->up, (dvec3){0, -1, 0}));
    brume_scene_outermost(scene, down, lowest);
    const double height = to_upright(view->up, dvec3_from(lowest)).y;
    view->floor = (brume_floor){shown->outline.count > 0 ? MIN(height, shown->low.y) : height, FLOOR_SHADOW};
}

/* A photographer turns the lights up for a dark subject, though not so far that black looks grey. Exposure
 * would brighten the backdrop too, so it is for a photographed sky alone, which has no lights to turn up. */
static void meter(const scene_settings *settings, double albedo, brume_view *view) {
    const float gain = (float)CLAMP(sqrt(0.7 / albedo), 0.9, 2.4);
    if (!settings->studio.has_sky) {
        view->exposure = (float)(natural_log(gain) / natural_log(2));
        return;
    }
    if (!scene_has(settings, "sky.intensity"))
        view->sky_intensity = gain;
    if (!scene_has(settings, "lights.sun.intensity"))
        view->sun.intensity *= gain;
}

void studio_fit(const scene_settings *settings, const brume_scene *scene, const subject *shown,
                brume_view *view) {
    if (settings->studio.enabled && settings->studio.floor)
        lay_floor(scene, shown, view);
    if (settings->studio.meters && shown->outline.count > 0)
        meter(settings, MAX(shown->albedo, 1e-3), view);
}
