/* The fog formulas, for one vector of pixels.
 *
 * Each gives the share of the surface that is kept, and not the fog's: under dense fog that keeps the digits
 * which a sun of 60,000 still needs. */
#pragma once

#include "kernels/fog/fog.h"
#include "kernels/simd/exponential.h"
#include "kernels/simd/vector3.h"

#include <math.h>

/* Stands in for infinite depth, so that multiplying by 0 gives 0. */
#define ENDLESS 1e18F

typedef struct fog_pixels {
    vf z; /* planar depth, at most ENDLESS. When `plain` the sky's is NaN, which unit_ramp takes for clear air
           */
    vm sky;
    vf columns, rows;
    vf right, down; /* the ray to a depth of 1, in the camera's axes */
    vf tilt;        /* with the place's `rise`, its y in the world */

    /* A constant: the model is `plain`. */
    bool plain;
} fog_pixels;

/* Columns and rows count from the tile's first pixel. */
INLINE fog_pixels fog_pixels_at(const fog_model *model, const fog_place *place, vf z, vf columns, vf rows,
                                bool plain) {
    return (fog_pixels){
        .z = plain ? vf_fma(z, vf_set(0), z) : vf_at_most(z, ENDLESS),
        .sky = vi_eq((vi)z, (vi)vf_set(INFINITY)),
        .columns = columns,
        .rows = rows,
        .right = vf_fma(columns, vf_set(model->spread[0]), vf_set(place->ray[0])),
        .down = vf_fma(rows, vf_set(model->spread[1]), vf_set(place->ray[1])),
        .tilt = vf_fma(columns, vf_set(model->tilt[0]),
                       vf_fma(rows, vf_set(model->tilt[1]), vf_set(place->tilt))),
        .plain = plain,
    };
}

/* d / z */
INLINE vf ray_length(const fog_pixels *p) {
    return vf_sqrt(vf_fma(p->right, p->right, vf_fma(p->down, p->down, vf_set(1))));
}

/* The ramp at the height of the point at planar depth z. */
INLINE vf ramp_at(const height_ramp *ramp, const fog_model *model, const fog_place *place,
                  const fog_pixels *p, vf z) {
    const vf coarse = vf_fma(vf_set(place->rise), z, vf_set(ramp->camera));
    const vf height = !p->plain && model->orthographic ? coarse + p->tilt : vf_fma(p->tilt, z, coarse);
    return vf_fma(height, vf_set(ramp->scale), vf_set(ramp->bias));
}

INLINE vf unit_ramp(vf t) {
    return vf_at_least(vf_min(t, vf_set(1)), 0);
}

INLINE vf smooth_ramp(vf t) {
    t = unit_ramp(t);
    return t * t * vf_fma(t, vf_set(-2), vf_set(3));
}

/* 2^x for x <= 0, which reaches 0. */
INLINE vf decay(vf x) {
    return vf_exp2(x) - 0x1p-100F;
}

INLINE vf at_opacity(vf kept, vf opacity) {
    return vf_fma(kept, opacity, 1 - opacity);
}

/* 1 - f */
INLINE vf distance_keeps(const distance_model *fog, const fog_pixels *p) {
    const vf past = (!p->plain && fog->radial ? p->z * ray_length(p) : p->z) - fog->start;
    const vf ramp = vf_fma(past, vf_set(-fog->scale), vf_set(1));
    vf kept = unit_ramp(ramp);
    if (p->plain)
        return kept;
    if (fog->curve == BRUME_FOG_CURVE_SMOOTH) {
        kept = smooth_ramp(ramp);
    } else if (fog->curve != BRUME_FOG_CURVE_LINEAR) {
        const vf x = vf_at_least(past, 0) * fog->scale;
        kept = decay((fog->curve == BRUME_FOG_CURVE_EXP ? x : x * x) * (float)-LOG2_E);
    }
    return at_opacity(kept, vf_set(fog->opacity));
}

/* In a mirror, what is left to take once the way to the mirror has taken its share. */
INLINE vf distance_keeps_past_mirror(const fog_model *model, const fog_place *place, const fog_pixels *p) {
    const vf kept = distance_keeps(&model->distance, p);
    if (p->plain || !model->mirrored)
        return kept;
    vf sides[2];
    for (int k = 0; k < 2; k++)
        sides[k] = vf_fma(
            p->columns + (float)place->x, vf_set(model->mirror[k][0]),
            vf_fma(p->rows + (float)place->y, vf_set(model->mirror[k][1]), vf_set(model->mirror[k][2])));
    fog_pixels mirror = *p;
    mirror.z = vf_min(vf_max(sides[0] / sides[1], vf_set(0)), p->z);
    return vf_min(kept / vf_at_least(distance_keeps(&model->distance, &mirror), 1e-30F), vf_set(1));
}

/* 1 - smoothstep(1 - dissolve, 1, f) on surfaces */
INLINE vf dissolving_keeps(const distance_model *fog, const fog_pixels *p) {
    return vf_select(p->sky, vf_set(1), smooth_ramp(distance_keeps(fog, p) * fog->dissolve_scale));
}

/* 1 - h = smoothstep(min, max, y) */
INLINE vf height_keeps(const fog_model *model, const fog_place *place, const fog_pixels *p) {
    const height_model *fog = &model->height;
    if (p->plain)
        return at_opacity(smooth_ramp(ramp_at(&fog->ramp, model, place, p, p->z)), vf_set(fog->opacity));
    const vf z = vf_select(p->sky, vf_set(fog->sky_distance), p->z);
    return at_opacity(smooth_ramp(ramp_at(&fog->ramp, model, place, p, z)),
                      vf_select(p->sky, vf_set(fog->sky_opacity), vf_set(fog->opacity)));
}

/* How fast the density's logarithm falls with planar depth. */
INLINE vf thinning(const layer_model *layer, const fog_model *model, const fog_place *place,
                   const fog_pixels *p) {
    return (model->orthographic ? vf_set(place->rise) : p->tilt + place->rise) * layer->falloff;
}

/* A ray's way through a layer, over the planar depths from `first` to the surface. Taking the density at the
 * denser end, and g of a positive number, keeps every factor of tau in range. */
typedef struct layer_crossing {
    vf log_peak; /* of that density, to base 2 */
    vf span;     /* of the depths; below 0 where they never end and the layer does not thin */
    vf fall;     /* of the density's natural logarithm over them */
} layer_crossing;

INLINE layer_crossing cross_layer(const layer_model *layer, const fog_model *model, const fog_place *place,
                                  const fog_pixels *p, vf first) {
    const vf rate = thinning(layer, model, place, p), span = vf_at_least(p->z - first, 0);
    return (layer_crossing){
        ramp_at(&layer->log_density, model, place, p, vf_select(vf_lt(rate, vf_set(0)), p->z, first)),
        vf_select(vm_and(p->sky, vf_le(rate, vf_set(0))), vf_set(-1), span), vf_abs(rate) * span};
}

/* The layer's density summed over those depths. `decayed` is e^-fall. */
INLINE vf layer_integral(vf peak, vf span, vf fall, vf decayed) {
    return vf_select(vi_negative((vi)span), vf_set(ENDLESS), peak * (vf_mean_decay_to(fall, decayed) * span));
}

/* T in one channel */
INLINE vf survival(const atmosphere_model *air, int channel, vf tau) {
    return decay(vf_min(tau, vf_set(ENDLESS)) * air->log_survival[channel]);
}

/* That T at the opacity */
INLINE vf atmosphere_keeps(const atmosphere_model *air, const fog_pixels *p, vf survival) {
    return at_opacity(survival, vf_select(p->sky, vf_set(air->sky_opacity), vf_set(air->opacity)));
}

/* v.l */
INLINE vf sun_cosine(const atmosphere_model *air, const fog_pixels *p, vf length) {
    const vf along =
        vf_fma(p->right, vf_set(air->sun[0]), vf_fma(p->down, vf_set(air->sun[1]), vf_set(air->sun[2])));
    return vf_min(along / length, vf_set(1));
}

/* max(v.l, 0)^exponent, given the power where v.l is positive */
INLINE vf glow_amount(const atmosphere_model *air, vf cosine, vf power) {
    return vf_select(vf_lt(vf_set(0), cosine), power, vf_set(air->glow_exponent == 0 ? 1 : 0));
}
