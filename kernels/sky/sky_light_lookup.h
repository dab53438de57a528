/* The sky's light on a surface. Directions are in the sky's own frame: callers turn them, and scale the
 * result by the sky's intensity. */
#pragma once

#include "kernels/simd/vector3.h"
#include "kernels/sky/sky_light.h"

INLINE vf3 sum_harmonics(const sky_light *light, const vf terms[IRRADIANCE_TERMS - 1]) {
    vf3 sum = vf3_set(light->irradiance[0]);
    UNROLL
    for (int term = 1; term < IRRADIANCE_TERMS; term++)
        sum = vf3_fma(vf3_set(light->irradiance[term]), terms[term - 1], sum);
    const vf zero = vf_set(0);
    return (vf3){vf_max(sum.x, zero), vf_max(sum.y, zero), vf_max(sum.z, zero)};
}

/* The cosine-weighted mean radiance around a normal, so a flat sky gives its own colour. */
INLINE vf3 sky_irradiance(const sky_light *light, vf3 unit_normal) {
    const vf x = unit_normal.x, y = unit_normal.y, z = unit_normal.z;
    return sum_harmonics(light, (vf[]){x, y, z, x * y, y * z, z * x, vf_fma(x, x, -(z * z)), y * y});
}

#define MATTE_ROUGHNESS 0.8F

/* As sky_reflection(), from MATTE_ROUGHNESS up, and with no texel to fetch. At 1, GGX's lobe is the cosine.
 * Just below, it differs by a gain on each band, which is fitted to the lobe's Legendre moments. */
INLINE vf3 sky_matte_reflection(const sky_light *light, vf3 direction, vf roughness) {
    const vf smooth = 1 - roughness, inverse_length = vf_inverse_sqrt(vf3_dot(direction, direction));
    const vf first = vf_fma(vf_fma(smooth, vf_set(0.55F), vf_set(0.33F)), smooth, vf_set(1));
    const vf second = vf_fma(vf_fma(smooth, vf_set(3.25F), vf_set(1.55F)), smooth, vf_set(1));
    const vf3 d = direction, one = vf3_scale(d, first * inverse_length);
    const vf3 two = vf3_scale(d, second * inverse_length * inverse_length);
    return sum_harmonics(light, (vf[]){one.x, one.y, one.z, two.x * d.y, two.y * d.z, two.z * d.x,
                                       vf_fma(two.x, d.x, -(two.z * d.z)),
                                       vf_fma(two.y, d.y, (1 - second) * (1.0F / 3))});
}

typedef struct reflection_texel {
    vi red_green, blue;
} reflection_texel;

/* u and v run from 0 to just under 32768 across the map. */
INLINE reflection_texel reflection_level(const sky_light *light, vi level, vf u, vf v) {
    const vi side = vi_lookup16(light->level_side, level);
    const vf span = vf_from_int(side - 1);
    const vi x = vi_truncate(u * span), y = vi_truncate(v * span);
    const vi first = vi_lookup16(light->level_start, level) + (y >> 15) * side + (x >> 15);
    lane_offsets upper, lower;
    lane_offsets_set(&upper, (vu)first * 8);
    lane_offsets_set(&lower, (vu)(first + side) * 8);
    vf top[4], bottom[4];
    vf_load_quads(light->reflection, upper.at, top);
    vf_load_quads(light->reflection, lower.at, bottom);

    const vi right = fraction_pair(x), down = fraction_pair(y);
    vi column[4];
    UNROLL
    for (int word = 0; word < 4; word++)
        column[word] = vi_mix16((vi)top[word], (vi)bottom[word], down);
    return (reflection_texel){vi_mix16(column[0], column[2], right), vi_mix16(column[1], column[3], right)};
}

/* The radiance around a mirror direction, under the GGX lobe of a perceptual roughness. Any lane may hold
 * anything, NaN included. */
INLINE vf3 sky_reflection(const sky_light *light, vf3 unit_direction, vf roughness) {
    const vf3 d = unit_direction;
    const vf scale = 16384 / (vf_abs(d.x) + vf_abs(d.y) + vf_abs(d.z));
    const vf fold = vf_max(-d.y, vf_set(0)), center = vf_set(16384);
    const vf u = vf_clamp(vf_fma(d.x + vf_flip_sign(fold, d.x), scale, center), 0, 32767.9F);
    const vf v = vf_clamp(vf_fma(d.z + vf_flip_sign(fold, d.z), scale, center), 0, 32767.9F);

    const float top_level = (REFLECTION_LEVELS - 1) * 32768;
    const vi level = vi_truncate(vf_clamp(roughness * top_level, 0, top_level - 1));
    const reflection_texel sharp = reflection_level(light, level >> 15, u, v);
    const reflection_texel soft = reflection_level(light, (level >> 15) + 1, u, v);
    const vi red_green = vi_mix16(sharp.red_green, soft.red_green, fraction_pair(level));
    const vi blue = vi_mix16(sharp.blue, soft.blue, fraction_pair(level));

    const vf3 code = {vf_from_int(red_green & 0xffff), vf_from_int(red_green >> 16), vf_from_int(blue)};
    const vf3 root = vf3_mul(code, vf3_set(light->reflection_unit));
    return vf3_mul(root, root);
}
