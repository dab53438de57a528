#include "fog/model.h"

#include "core/numeric.h"
#include "sky/sky.h"

/* Ranges are at least this many metres, so one that volumes have closed or turned over is a step. */
#define NARROWEST 1e-9

static distance_model make_distance(const brume_distance_fog *fog) {
    if (!fog->enabled || fog->opacity == 0)
        return (distance_model){0};
    const double range = MAX((double)fog->end - fog->start, NARROWEST);
    return (distance_model){
        .on = true,
        .radial = fog->metric == BRUME_FOG_METRIC_RADIAL,
        .curve = fog->curve,
        .start = fog->start,
        .scale = fog->curve <= BRUME_FOG_CURVE_SMOOTH ? (float)(1 / range) : fog->density,
        .opacity = fog->opacity,
        .dissolve_scale = fog->dissolve > 0 ? (float)(1 / MAX(fog->dissolve, NARROWEST)) : 0,
    };
}

/* What rounding takes from the camera's height goes into the bias. */
static height_ramp make_ramp(double camera_above, double scale, double bias) {
    camera_above = CLAMP(camera_above, -1e18, 1e18);
    const float rounded = (float)camera_above;
    return (height_ramp){rounded, (float)scale, (float)(bias + (camera_above - rounded) * scale)};
}

static height_model make_height(const brume_fog *all, double camera_y) {
    const brume_height_fog *fog = &all->height;
    if (!fog->enabled || fog->opacity == 0 || fog->min >= fog->max)
        return (height_model){0};
    height_model model = {
        .on = true,
        .ramp = make_ramp(camera_y - fog->min, 1 / MAX(fog->max - fog->min, NARROWEST), 0),
        .opacity = fog->opacity,
        .sky_opacity = fog->opacity * fog->sky,
        .sky_distance = all->sky_distance,
    };
    for (int k = 0; k < 3; k++)
        model.color[k] =
            all->blend == BRUME_FOG_BLEND_ENCODED ? brume_linear_to_srgb(fog->color[k]) : fog->color[k];
    return model;
}

static void add_layer(atmosphere_model *model, const brume_fog_layer *layer, double camera_y) {
    if (layer->falloff == 0)
        model->even_density += layer->density;
    else if (layer->density > 0)
        model->layers[model->layer_count++] =
            (layer_model){layer->falloff, make_ramp(camera_y - layer->base, -layer->falloff / LN_2,
                                                    natural_log(layer->density) / LN_2)};
}

static atmosphere_model make_atmosphere(const brume_fog *all, const brume_view *view,
                                        const camera_frame *camera) {
    const brume_atmosphere *fog = &all->atmosphere;
    const brume_sun *sun = &view->sun;
    if (!fog->enabled || fog->opacity == 0)
        return (atmosphere_model){0};
    atmosphere_model model = {
        .on = true,
        .tinted = fog->extinction[0] != fog->extinction[1] || fog->extinction[0] != fog->extinction[2],
        .start = fog->start,
        .opacity = fog->opacity,
        .sky_opacity = fog->opacity * fog->sky,
        .glows = fog->glow_intensity > 0,
        .glow_exponent = fog->glow_exponent,
    };
    add_layer(&model, &fog->first, camera->position.y);
    add_layer(&model, &fog->second, camera->position.y);
    if (model.layer_count == 0 && model.even_density == 0 && all->body_count == 0)
        return (atmosphere_model){0};
    const dvec3 toward = world_to_upright(view->up, dvec3_normalize(dvec3_from_floats(sun->direction)));
    dvec3_store_floats(model.sun, (dvec3){dvec3_dot(toward, camera->right), dvec3_dot(toward, camera->down),
                                          dvec3_dot(toward, camera->forward)});
    for (int k = 0; k < 3; k++) {
        model.log_survival[k] = (float)(-fog->extinction[k] / LN_2);
        model.glow[k] = fog->glow_intensity * sun->color[k];
    }
    return model;
}

static double spread(const camera_frame *camera, double focal_length) {
    return camera->orthographic ? 0 : 1 / focal_length;
}

/* Where a haze comes from: a cubemap times `intensity`, or else `plain`. */
typedef struct haze_origin {
    const brume_cubemap *cubemap;
    float intensity;
    const float *plain;
} haze_origin;

static haze_source make_haze(haze_origin origin, const float color[3], float sky_share,
                             const brume_view *view, const camera_frame *camera) {
    haze_source source = {0};
    for (int k = 0; k < 3; k++)
        source.flat[k] = color[k] * (1 - sky_share) + (origin.cubemap ? 0 : origin.plain[k] * sky_share);
    if (!origin.cubemap || sky_share == 0)
        return source;
    pixel_rays rays = camera_rays(camera);
    for (int k = 0; k < 3 && rays.orthographic; k++)
        rays.per_x[k] = rays.per_y[k] = 0;
    source.cube = origin.cubemap->texels;
    source.rays = sky_turn_rays(&rays, view->sky_rotation);
    source.scale = origin.intensity * sky_share;
    source.white = (float)power(2, -MAX(view->exposure, 0));
    source.pixel_angle = (float)spread(camera, MIN(camera->focal_x, camera->focal_y));
    return source;
}

/* A flat colour is encoded once, and any other for each pixel. */
static void encode_haze(haze_source *source, bool varies) {
    source->encode = source->cube.rgb || varies;
    for (int k = 0; k < 3 && !source->encode; k++)
        source->flat[k] = brume_linear_to_srgb(source->flat[k]);
}

/* Both sides of the quotient are linear in the pixel. */
static void place_mirror(fog_model *model, const camera_frame *camera, const double plane[4]) {
    const dvec3 normal = dvec3_from(plane);
    const double per_x = dvec3_dot(normal, camera->right) / camera->focal_x,
                 per_y = dvec3_dot(normal, camera->down) / camera->focal_y;
    const dvec3 side = {per_x, per_y, per_x * (0.5 - camera->center_x) + per_y * (0.5 - camera->center_y)};
    const dvec3 behind = {0, 0, -(dvec3_dot(normal, camera->position) + plane[3])},
                ahead = {0, 0, dvec3_dot(normal, camera->forward)};
    model->mirrored = true;
    model->plain = false;
    dvec3_store_floats(model->mirror[0], camera->orthographic ? dvec3_sub(behind, side) : behind);
    dvec3_store_floats(model->mirror[1], camera->orthographic ? ahead : dvec3_add(ahead, side));
}

fog_model fog_model_make(const fog_inputs *inputs, const camera_frame *camera) {
    const brume_fog *fog = inputs->fog;
    const brume_view *view = inputs->view;
    fog_model model = {
        .distance = make_distance(&fog->distance),
        .height = make_height(fog, camera->position.y),
        .atmosphere = make_atmosphere(fog, view, camera),
        .distance_first = fog->order == BRUME_FOG_ORDER_DISTANCE_FIRST,
        .encoded = fog->blend == BRUME_FOG_BLEND_ENCODED,
        .orthographic = camera->orthographic,
        .spread = {(float)spread(camera, camera->focal_x), (float)spread(camera, camera->focal_y)},
        .tilt = {(float)(camera->right.y / camera->focal_x), (float)(camera->down.y / camera->focal_y)},
    };
    const distance_model *distance = &model.distance;
    model.plain = distance->opacity == 1 && distance->curve == BRUME_FOG_CURVE_LINEAR && !distance->radial &&
                  !model.orthographic && !(model.height.on && model.distance_first);
    if (inputs->mirror)
        place_mirror(&model, inputs->camera, inputs->mirror);
    haze_origin origin = {fog->haze, view->sky_intensity, inputs->plain_haze};
    if (!origin.cubemap && inputs->sky)
        origin.cubemap = sky_get_haze(inputs->sky);
    const haze_origin of_air = {fog->atmosphere.haze ? fog->atmosphere.haze : origin.cubemap,
                                origin.intensity, origin.plain};
    if (model.atmosphere.on)
        model.air = make_haze(of_air, fog->atmosphere.color, fog->atmosphere.sky_share, view, camera);
    if (fog->distance_haze)
        origin = (haze_origin){fog->distance_haze, 1, origin.plain};
    if (model.distance.on)
        model.haze = make_haze(origin, fog->distance.color, fog->distance.sky_share, view, camera);
    if (model.encoded) {
        encode_haze(&model.haze, false);
        encode_haze(&model.air, model.atmosphere.glows || fog->body_count > 0 || inputs->lights.to_sky);
    }
    return model;
}

fog_place fog_place_make(const camera_frame *camera, int32_t x, int32_t y) {
    const double right = (x + 0.5 - camera->center_x) / camera->focal_x;
    const double down = (y + 0.5 - camera->center_y) / camera->focal_y;
    const double side = camera->right.y * right + camera->down.y * down;
    if (camera->orthographic)
        return (fog_place){.x = x, .y = y, .rise = (float)camera->forward.y, .tilt = (float)side};
    const double rise = camera->forward.y + side;
    return (fog_place){
        x, y, {(float)right, (float)down}, .rise = (float)rise, .tilt = (float)(rise - (float)rise)};
}

bool fog_model_changes_sky(const fog_model *model) {
    const distance_model *distance = &model->distance;
    const bool hides_mist = !model->distance_first && distance->opacity == 1 && distance->scale > 0;
    return (model->height.sky_opacity > 0 && !hides_mist) ||
           (model->atmosphere.on && model->atmosphere.sky_opacity > 0);
}
