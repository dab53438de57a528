#include "shade/lighting.h"

#include "core/arguments.h"
#include "core/error.h"
#include "sky/sky.h"

static const float BRIGHTEST = 1e15F;

static bool is_light_level(float level) {
    return level >= 0 && level <= BRIGHTEST;
}

brume_status sun_check(const brume_sun *sun, brume_error *error) {
    TRY(CHECK_RESERVED(sun, "sun", error));
    const double length = dvec3_length(dvec3_from_floats(sun->direction));
    if (!(length > 0 && isfinite(length)))
        return FAIL_INVALID(error, "lights.sun.direction must be finite, and not zero");
    for (int c = 0; c < 3; c++)
        if (!is_light_level(sun->intensity) || !is_light_level(sun->color[c] * sun->intensity))
            return FAIL_INVALID(error, "lights.sun.color times its intensity must be from 0 to %g",
                                BRIGHTEST);
    return BRUME_OK;
}

brume_status lighting_check(const brume_view *view, brume_error *error) {
    if ((unsigned)view->shading > BRUME_SHADING_UNLIT)
        return FAIL_INVALID(error, "shading %d is not a shading model", (int)view->shading);
    for (int c = 0; c < 3; c++)
        if (!view->ambient_from_sky && !is_light_level(view->ambient[c]))
            return FAIL_INVALID(error, "lights.ambient must be from 0 to %g", BRIGHTEST);
    return sun_check(&view->sun, error);
}

lamp lamp_make(const brume_light *light, dvec3 eye) {
    const dvec3 direction = dvec3_normalize(dvec3_from_floats(light->direction));
    lamp made = {.cone_offset = 1,
                 .inverse_range_squared = 1 / (light->range * light->range),
                 .radius = light->radius,
                 .shadows = light->shadows,
                 .directional = light->type == BRUME_LIGHT_DIRECTIONAL};
    dvec3_store_floats(made.position, made.directional ? dvec3_scale(direction, -1)
                                                       : dvec3_sub(dvec3_from(light->position), eye));
    dvec3_store_floats(made.color, dvec3_scale(dvec3_from_floats(light->color), light->intensity));
    dvec3_store_floats(made.direction, direction);
    if (light->type == BRUME_LIGHT_SPOT) {
        const double outer = cos_degrees(light->outer_angle), width = cos_degrees(light->inner_angle) - outer;
        const double scale = 1 / MAX(width, 0.001);
        made.cone_scale = (float)scale;
        made.cone_offset = (float)(-outer * scale);
    }
    return made;
}

/* With no angle given, a polished surface still shows a disc, as large as the procedural sky's. */
static float disc_chord(float diameter) {
    return (float)(2 * sin_degrees((diameter > 0 ? diameter : 1.5) / 4));
}

lighting lighting_make(const brume_view *view, const brume_sky *sky, const camera_frame *camera,
                       const brume_scene *scene, lamp *lamps) {
    static const shading_model models[] = {[BRUME_SHADING_PBR] = SHADING_PBR,
                                           [BRUME_SHADING_LAMBERT] = SHADING_LAMBERT,
                                           [BRUME_SHADING_UNLIT] = SHADING_UNLIT};
    lighting light = {
        .rays = camera_rays(camera),
        .waves = {camera_rays(camera), view->time, view->up == BRUME_UP_Z ? 2 : 1},
        .sun_radius = disc_chord(view->sun.angle),
        .sky = view->ambient_from_sky ? sky_get_light(sky) : NULL,
        .sky_is_turned = view->sky_rotation != 0 || view->up != BRUME_UP_Y,
        .lamps = lamps,
        .lamp_count = scene->light_count,
        .model = models[view->shading],
        .sun_shadows = view->sun.shadows && view->sun.intensity > 0 && view->shading != BRUME_SHADING_UNLIT,
    };
    dvec3_store_floats(light.sun_direction, dvec3_normalize(dvec3_from_floats(view->sun.direction)));
    const affine turn = sky_frame_of(view);
    for (int c = 0; c < 3; c++) {
        dvec3_store_floats(light.sky_axes[c], dvec3_from(turn.rows[c]));
        light.sun_color[c] = view->sun.color[c] * view->sun.intensity;
        light.ambient[c] = view->ambient_from_sky ? view->sky_intensity : view->ambient[c];
    }
    light.shadows = light.sun_shadows;
    for (size_t i = 0; i < scene->light_count; i++) {
        lamps[i] = lamp_make(&scene->lights[i], camera->position);
        light.shadows |= lamps[i].shadows && light.model == SHADING_PBR;
    }
    return light;
}
