/* The fog formulas, for one vector of pixels. */
#pragma once

#include "kernels/fog.h"
#include "kernels/srgb.h"
#include "kernels/tile_walk.h"

/* Stands in for infinite depth, so that multiplying by 0 gives 0. */
#define ENDLESS 1e18F

typedef struct fog_pixels {
    vf columns, rows; /* in the tile */
    vf z;             /* planar depth, at most ENDLESS */
    vm sky;
    vf tilt; /* with the place's `rise`, the y of the ray */

    /* A constant: the camera is perspective, and distance fog is planar and linear. */
    bool plain;
} fog_pixels;

INLINE fog_pixels fog_pixels_at(const fog_model *model, const fog_place *place, const float *depth, unsigned x, unsigned y, bool plain) {
    const vf z = vf_load(depth + vector_index(x, y));
    const vf columns = vector_float_columns(x), rows = vf_from_int(vector_rows(y));
    const vf tilt = vf_fma(columns, vf_set(model->rays.per_x[1]), vf_fma(rows, vf_set(model->rays.per_y[1]), vf_set(place->tilt)));
    return (fog_pixels){columns, rows, vf_min(z, vf_set(ENDLESS)), vf_le(vf_set(ENDLESS), z), tilt, plain};
}

/* The ray to a planar depth of 1. */
INLINE vf3 fog_ray(const fog_model *model, const fog_place *place, const fog_pixels *p) {
    const vf3 forward = vf3_set(model->rays.forward);
    if (model->rays.orthographic)
        return forward;
    return ray_side(&model->rays, p->columns + ((float)place->x + 0.5F), p->rows + ((float)place->y + 0.5F), forward);
}

INLINE vf vf3_length(vf3 v) {
    return vf_sqrt(vf3_dot(v, v));
}

/* The ramp at the height of the point at planar depth z. */
INLINE vf ramp_at(const height_ramp *ramp, const fog_model *model, const fog_place *place, const fog_pixels *p, vf z) {
    const vf coarse = vf_fma(vf_set(place->rise), z, vf_set(ramp->camera));
    const vf height = !p->plain && model->rays.orthographic ? coarse + p->tilt : vf_fma(p->tilt, z, coarse);
    return vf_fma(height, vf_set(ramp->scale), vf_set(ramp->bias));
}

INLINE vf smooth_ramp(vf t) {
    t = vf_saturate(t);
    return t * t * vf_fma(t, vf_set(-2), vf_set(3));
}

/* f */
INLINE vf distance_amount(const fog_model *model, const fog_place *place, const fog_pixels *p) {
    const distance_model *fog = &model->distance;
    const vf distance = !p->plain && fog->radial ? p->z * vf3_length(fog_ray(model, place, p)) : p->z;
    const vf t = (distance - fog->start) * fog->scale;
    if (p->plain || fog->curve == BRUME_FOG_CURVE_LINEAR)
        return vf_saturate(t) * fog->opacity;
    if (fog->curve == BRUME_FOG_CURVE_SMOOTH)
        return smooth_ramp(t) * fog->opacity;
    const vf x = vf_max(t, vf_set(0));
    return (1 - vf_exp2((fog->curve == BRUME_FOG_CURVE_EXP ? x : x * x) * (float)-LOG2_E)) * fog->opacity;
}

/* smoothstep(1 - dissolve, 1, f) on surfaces */
INLINE vf dissolve_amount(const fog_model *model, const fog_place *place, const fog_pixels *p) {
    const vf t = vf_fma(distance_amount(model, place, p) - 1, vf_set(model->distance.dissolve_scale), vf_set(1));
    return vf_select(p->sky, vf_set(0), smooth_ramp(t));
}

/* h = 1 - smoothstep(min, max, y) */
INLINE vf height_amount(const fog_model *model, const fog_place *place, const fog_pixels *p) {
    const height_model *fog = &model->height;
    const vf z = vf_select(p->sky, vf_set(fog->sky_distance), p->z);
    return smooth_ramp(ramp_at(&fog->depth, model, place, p, z)) * vf_select(p->sky, vf_set(fog->sky_opacity), vf_set(fog->opacity));
}

/* g(x) = (1 - e^-x) / x for x >= 0, by its series where the subtraction would lose digits. */
INLINE vf mean_decay(vf x) {
    static const float series[] = {1, -1 / 2.0F, 1 / 6.0F, -1 / 24.0F, 1 / 120.0F};
    const vm small = vf_lt(x, vf_set(0.25F));
    return vf_select(small, vf_polynomial(x, series, 5), (1 - vf_exp2(x * (float)-LOG2_E)) / x);
}

/* The layer's density summed over planar depths from `first` to the surface. Taking the density at the
 * denser end, and g of a positive number, keeps every factor in range. */
INLINE vf layer_integral(const layer_model *layer, const fog_model *model, const fog_place *place,
                         const fog_pixels *p, vf first) {
    const vf span = vf_max(p->z - first, vf_set(0));
    if (layer->falloff == 0)
        return span * layer->density;
    const vf rise = model->rays.orthographic ? vf_set(place->rise) : p->tilt + place->rise;
    const vf thinning = rise * layer->falloff;
    const vf densest = ramp_at(&layer->log_density, model, place, p, vf_select(vf_lt(thinning, vf_set(0)), p->z, first));
    const vf sum = vf_exp2(densest) * (mean_decay(vf_abs(thinning) * span) * span);
    return vf_select(vm_and(p->sky, vf_le(thinning, vf_set(0))), vf_set(ENDLESS), sum);
}

/* 1 - T in one channel, times the opacity */
INLINE vf atmosphere_amount(const atmosphere_model *air, int channel, const fog_pixels *p, vf tau) {
    const vf opacity = vf_select(p->sky, vf_set(air->sky_opacity), vf_set(air->opacity));
    return (1 - vf_exp2(vf_min(tau, vf_set(ENDLESS)) * air->log_survival[channel])) * opacity;
}

/* max(v.l, 0)^exponent */
INLINE vf glow_amount(const atmosphere_model *air, vf3 ray, vf ray_length) {
    const vf cosine = vf_min(vf3_dot(ray, vf3_set(air->sun)) / ray_length, vf_set(1));
    const vf behind = vf_set(air->glow_exponent == 0 ? 1 : 0);
    return vf_select(vf_lt(vf_set(0), cosine), vf_power(cosine, air->glow_exponent), behind);
}
