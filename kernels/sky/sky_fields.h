/* What a ray finds in a sky, worked out exactly: a colour, or a place in an image. */
#pragma once

#include "kernels/simd/exponential.h"
#include "kernels/sky/cubemap_lookup.h"
#include "kernels/sky/sky.h"

#include <math.h>

#define HALO_SHARE 0.12F /* of the sun's colour, at its centre */

/* From 1 to 0 as `square`, the squared sine of an angle, goes from 0 to 1. It is level at both ends. */
INLINE vf falloff(vf square, float sharpness) {
    return (1 - square) / vf_fma(square, vf_set(sharpness), vf_set(1));
}

/* Mixing square roots keeps the way from orange to blue from passing through grey. */
INLINE vf3 gradient_color(const sky_gradient *sky, vf3 ray) {
    const vf3 v = vf3_normalize(ray), chord = vf3_sub(v, vf3_set(sky->sun_direction));
    const vf haversine = vf3_dot(chord, chord) * 0.25F;
    const vf band = falloff(v.y * v.y, sky->horizon_sharpness);
    const vf lobe = falloff(haversine, sky->glow_sharpness);

    const vf3 pole = vf3_select(vf_lt(v.y, vf_set(0)), vf3_set(sky->ground), vf3_set(sky->zenith));
    const vf3 base = vf3_mix(pole, vf3_set(sky->horizon), band);
    const vf3 root = vf3_mix(base, vf3_set(sky->glow), lobe * vf_mix(band, vf_set(1), lobe));
    if (sky->halo_sharpness == 0)
        return vf3_mul(root, root);

    const vf disc = vf_saturate(vf_fma(haversine, vf_set(-sky->disc_slope), vf_set(sky->disc_center)));
    const vf halo = vf_max(falloff(haversine, sky->halo_sharpness), vf_set(0));
    return vf3_fma(vf3_set(sky->sun_color), vf_fma(halo, vf_set(HALO_SHARE), disc), vf3_mul(root, root));
}

/* atan2(y, x) / (2 pi) for x >= 0, to float precision. The series is Abramowitz and Stegun's 4.4.49. */
INLINE vf turns_from_level(vf y, vf x) {
    static const float series[] = {1,
                                   -0.3333314528F,
                                   0.1999355085F,
                                   -0.1420889944F,
                                   0.1065626393F,
                                   -0.0752896400F,
                                   0.0429096138F,
                                   -0.0161657367F,
                                   0.0028662257F};
    const vf rise = vf_abs(y), slope = vf_min(rise, x) / vf_max(vf_max(rise, x), vf_set(1e-30F));
    const vf turns = vf_polynomial(slope * slope, series, 9) * (slope * (float)(0.5 / M_PI));
    return vf_flip_sign(vf_select(vf_lt(x, rise), 0.25F - turns, turns), y);
}

/* As cubemap_place() gives it. */
INLINE vf3 panorama_place(const panorama_texels *panorama, vf3 ray) {
    const vf sideways = turns_from_level(ray.x, vf_abs(ray.z));
    const vf longitude =
        vf_select(vf_lt(vf_set(0), ray.z), vf_flip_sign(vf_set(0.5F), ray.x) - sideways, sideways);
    const vf latitude = turns_from_level(ray.y, vf_sqrt(vf_fma(ray.x, ray.x, ray.z * ray.z)));
    const float width = (float)panorama->width, height = (float)panorama->height;
    return (vf3){vf_fma(longitude, vf_set(width), vf_set(width * 0.5F + 0.5F)),
                 vf_fma(latitude, vf_set(-width), vf_set(height * 0.5F + 0.5F)), vf_set(0)};
}
