#include "shadow/shadow_light.h"

#include "kernels/shadow/pcss.h"
#include "shadow/receiver_bounds.h"

enum {
    SLABS_IN_REACH = 4,
    /* Texels of height under the lowest receiver, for the filter to see its own slope. */
    FLOOR_MARGIN = 32
};

/* The fractions of multiples of these fill a cube evenly, however many are taken (Roberts, 2018). */
static double evenly_drawn(int32_t pass, int axis) {
    static const double steps[] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const double sum = 0.5 + pass * steps[axis];
    return sum - floor(sum);
}

static shadow_light directional_light(dvec3 toward, dvec3 eye) {
    const dvec3 along = dvec3_scale(toward, -1);
    const dvec3 across =
        dvec3_normalize(dvec3_cross(along, fabs(along.y) < 0.999 ? (dvec3){0, 1, 0} : (dvec3){0, 0, -1}));
    shadow_light light = {.projection = {.directional = true},
                          .axes = {across, dvec3_cross(along, across), toward},
                          .origin = eye};
    for (int axis = 0; axis < 3; axis++)
        dvec3_store_floats(light.projection.axes[axis], light.axes[axis]);
    for (int axis = 0; axis < 2; axis++) {
        const double place = dvec3_dot(eye, light.axes[axis]);
        light.projection.eye[axis][0] = (float)place;
        light.projection.eye[axis][1] = (float)(place - (double)light.projection.eye[axis][0]);
    }
    return light;
}

/* Three coordinates of a point on the unit sphere in four dimensions. From any side, such points cover the
 * unit disc evenly, as a round lamp's light does. */
static dvec3 point_in_lamp(int32_t pass) {
    const double split = evenly_drawn(pass, 0), turn = 360 * evenly_drawn(pass, 1);
    return (dvec3){sqrt(split) * cos_degrees(turn),
                   sqrt(1 - split) * sin_degrees(360 * evenly_drawn(pass, 2)),
                   sqrt(split) * sin_degrees(turn)};
}

static shadow_light lamp_light(const brume_light *lamp, dvec3 eye, const shadow_settings *settings) {
    if (lamp->type == BRUME_LIGHT_DIRECTIONAL)
        return directional_light(dvec3_normalize(dvec3_scale(dvec3_from_floats(lamp->direction), -1)), eye);
    shadow_light light = {.radius = lamp->radius, .range = lamp->range};
    /* The passes' shadows fill the gaps between them with narrower penumbras. */
    light.projection.spread = (float)(light.radius / sqrt(MAX(settings->passes, 1)));
    light.projection.highest = INFINITY;
    if (settings->passes > 1)
        light.shift = dvec3_scale(point_in_lamp(settings->pass), light.radius);
    light.origin = dvec3_add(dvec3_from(lamp->position), light.shift);
    dvec3_store_floats(light.projection.origin, dvec3_sub(light.origin, eye));
    dvec3_store_floats(light.projection.center, dvec3_sub(dvec3_from(lamp->position), eye));
    return light;
}

static shadow_light sun_light(box casters, dvec3 eye, const shadow_settings *settings) {
    shadow_light light = directional_light(settings->to_sun, eye);
    light.projection.spread = (float)tan_degrees(MIN(settings->sun_angle / 2, 80));
    light.projection.highest = (float)(dvec3_dot(dvec3_sub(box_center(casters), eye), settings->to_sun) +
                                       dvec3_dot(box_extent(casters), dvec3_abs(settings->to_sun)));
    return light;
}

static shadow_light sky_light_of(double side, dvec3 eye, const shadow_settings *settings) {
    shadow_light light = directional_light(dvec3_scale(settings->to_sky, side), eye);
    if (settings->sky_reach > 0) {
        light.projection.slabs_per_metre = (float)MIN(SLABS_IN_REACH / settings->sky_reach, 1e20);
        light.projection.slab_phase = (float)evenly_drawn(settings->pass, 2);
    }
    return light;
}

shadow_light shadow_light_make(size_t number, const brume_scene *scene, dvec3 eye,
                               const shadow_settings *settings) {
    shadow_light light = number == SHADOW_SUN ? sun_light(scene->bounds, eye, settings)
                         : number < SHADOW_FIRST_LAMP
                             ? sky_light_of(number == SHADOW_SKY ? 1 : -1, eye, settings)
                             : lamp_light(&scene->lights[number - SHADOW_FIRST_LAMP], eye, settings);
    light.projection.light = (int32_t)(2 * number);
    return light;
}

shadow_light shadow_light_in_air(const shadow_light *light) {
    shadow_light in_air = *light;
    in_air.projection.light++;
    in_air.projection.in_air = true;
    in_air.projection.spread = 0;
    return in_air;
}

/* A receiver's texel follows from its depth, so a page is read from one slice of the view. */
static double lowest_receiver(const shadow_map *map, const shadow_light *light, const double texel[2],
                              const double corner[2], double level_texel) {
    light_column column = {.axes = light->axes};
    double farthest = 0;
    for (int axis = 0; axis < 2; axis++) {
        column.center[axis] = (corner[axis] + TILE_SIZE / 2.0) * texel[axis];
        column.extent[axis] = (TILE_SIZE / 2.0 + 4) * texel[axis];
        farthest = MAX(farthest, fabs(column.center[axis]) + column.extent[axis]);
    }
    const double finest = light->projection.spread > 0 ? ldexp(level_texel, 1 - PCSS_LEVELS) : level_texel;
    const double back = level_texel / map->lens.pixel_per_depth;
    const bool follows_depth =
        finest > MAX(farthest * FINEST_PER_METRE, FINEST_TEXEL) && level_texel < COARSEST_TEXEL;
    if (map->camera.orthographic || !follows_depth)
        return lowest_in_view(&column, &map->camera, -INFINITY, INFINITY);
    return lowest_in_view(&column, &map->camera, finest / (2 * map->lens.pixel_per_depth), back);
}

/* The view stands on the page, at the camera's height, so that it loses no digits to either's place. */
static void aim_directional(const shadow_light *light, const double texel[2], const double corner[2],
                            int32_t slab, raster_view *view) {
    const shadow_projection *projection = &light->projection;
    dvec3 position = light->origin;
    for (int axis = 0; axis < 2; axis++) {
        const double high = (double)projection->eye[axis][0] / texel[axis],
                     low = (double)projection->eye[axis][1] / texel[axis];
        const double phase = (high - floor(high)) + (low - floor(low));
        position = dvec3_add(position, dvec3_scale(light->axes[axis], (corner[axis] - phase) * texel[axis]));
        dvec3_store(view->axes[axis], dvec3_scale(light->axes[axis], 1 / texel[axis]));
    }
    dvec3_store(view->axes[2], dvec3_scale(light->axes[2], -1));
    dvec3_store(view->position, position);
    view->orthographic = true;
    view->near_plane = -1e30F;
    view->far_plane = INFINITY;
    if (projection->slabs_per_metre > 0) {
        const float top =
            ((float)slab + 0.5F + SLABS_IN_REACH - projection->slab_phase) / projection->slabs_per_metre;
        view->near_plane = MAX(-top, view->near_plane);
        view->far_plane = (SLABS_IN_REACH + 2) / projection->slabs_per_metre - top;
    }
}

/* The view stops where no window, nor any bound on one, can reach. */
static void aim_lamp(const shadow_light *light, const double texel[2], const double corner[2], int32_t face,
                     raster_view *view) {
    const double sign = face % 2 ? -1 : 1, offset = face_offset(&light->projection);
    view->axes[0][(face / 2 + 1) % 3] = sign / texel[0];
    view->axes[1][(face / 2 + 2) % 3] = 1 / texel[1];
    view->axes[2][face / 2] = sign;
    dvec3_store(view->position, light->origin);
    view->center_x = (float)(offset / texel[0] - corner[0]);
    view->center_y = (float)(offset / texel[1] - corner[1]);
    const double reach = 1 + 2 * COARSEST_ANGLE; /* with a receiver's lift */
    view->width = (int32_t)CLAMP(view->center_x + reach / texel[0] + PCSS_WINDOW, 1, TILE_SIZE);
    view->height = (int32_t)CLAMP(view->center_y + reach / texel[1] + PCSS_WINDOW, 1, TILE_SIZE);
    dvec3_store(view->bulb, dvec3_sub(light->origin, light->shift));
    view->bulb_radius = light->radius;
    view->near_plane = 1e-20F;
    view->far_plane = (float)(light->range + light->radius);
}

raster_view shadow_page_view(const shadow_map *map, page_key key) {
    const shadow_light *light = &map->lights[key.light];
    raster_view view = {.width = TILE_SIZE,
                        .height = TILE_SIZE,
                        .samples = 1,
                        .for_shadows = true,
                        .detail = map->detail,
                        .seed = map->pass};
    const double level_texel = page_level_texel(key);
    double texel[2];
    for (int axis = 0; axis < 2; axis++) {
        const int finer = key.layer >> (LAYER_FINER_SHIFT + axis * LAYER_FINER_BITS) & LAYER_FINER_MASK;
        texel[axis] = ldexp(level_texel, -finer);
    }
    const double step = page_step(&light->projection);
    const double corner[2] = {(int16_t)key.place * step, (key.place >> 16) * step};
    if (!light->projection.directional) {
        aim_lamp(light, texel, corner, key.layer >> LAYER_PART_SHIFT, &view);
        return view;
    }
    aim_directional(light, texel, corner, key.layer >> LAYER_PART_SHIFT, &view);
    if (!light->projection.in_air) {
        const double floor = lowest_receiver(map, light, texel, corner, level_texel);
        view.far_plane =
            MIN(view.far_plane, (float)(FLOOR_MARGIN * level_texel + 1e-5 * fabs(floor) - floor));
    }
    return view;
}
