/* The sky's light on a surface. Directions are in the sky's own frame: callers turn them, and scale the
 * result by the sky's intensity. */
#pragma once

#include "kernels/simd/vector3.h"
#include "kernels/sky/sky_light.h"
#include "kernels/sky/wide_texels.h"

/* The sky's, spread over the lanes, so that a loop can multiply by them from memory. */
typedef struct harmonics {
    vf3 colors[IRRADIANCE_TERMS];
} harmonics;

/* Times `level`. With a `side` of -1, they give the light from the opposite direction. */
INLINE harmonics sky_harmonics(const sky_light *light, const float level[3], float side) {
    harmonics out;
    for (int term = 0; term < IRRADIANCE_TERMS; term++)
        out.colors[term] = vf3_mul(vf3_set(light->irradiance[term]),
                                   vf3_scale(vf3_set(level), vf_set(term >= 1 && term <= 3 ? side : 1)));
    return out;
}

INLINE vf3 sum_harmonics(const harmonics *bands, const vf terms[IRRADIANCE_TERMS - 1]) {
    vf3 sum = bands->colors[0];
    UNROLL
    for (int term = 1; term < IRRADIANCE_TERMS; term++)
        sum = vf3_fma(bands->colors[term], terms[term - 1], sum);
    const vf zero = vf_set(0);
    return (vf3){vf_max(sum.x, zero), vf_max(sum.y, zero), vf_max(sum.z, zero)};
}

/* The cosine-weighted mean radiance around a normal, so a flat sky gives its own colour. */
INLINE vf3 sky_irradiance(const harmonics *bands, vf3 unit_normal) {
    const vf x = unit_normal.x, y = unit_normal.y, z = unit_normal.z;
    return sum_harmonics(bands, (vf[]){x, y, z, x * y, y * z, z * x, vf_fma(x, x, -(z * z)), y * y});
}

#define MATTE_ROUGHNESS 0.8F

/* At a roughness of 1, GGX's lobe is the cosine. Down to MATTE_ROUGHNESS, it differs by a gain on each band,
 * which is fitted to the lobe's Legendre moments. */
typedef struct matte_lobe {
    vf3 direction; /* of unit length */
    vf first, second;
} matte_lobe;

INLINE matte_lobe matte_lobe_of(vf3 direction, vf roughness) {
    const vf smooth = 1 - roughness;
    return (matte_lobe){vf3_normalize(direction),
                        vf_fma(vf_fma(smooth, vf_set(0.55F), vf_set(0.33F)), smooth, vf_set(1)),
                        vf_fma(vf_fma(smooth, vf_set(3.25F), vf_set(1.55F)), smooth, vf_set(1))};
}

/* As sky_reflection(), with no texel to fetch. */
INLINE vf3 sky_matte_reflection(const harmonics *bands, const matte_lobe *lobe) {
    const vf3 d = lobe->direction, one = vf3_scale(d, lobe->first), two = vf3_scale(d, lobe->second);
    return sum_harmonics(bands, (vf[]){one.x, one.y, one.z, two.x * d.y, two.y * d.z, two.z * d.x,
                                       vf_fma(two.x, d.x, -(two.z * d.z)),
                                       vf_fma(two.y, d.y, (1 - lobe->second) * (1.0F / 3))});
}

typedef struct reflection_place {
    level_footprint sharp, soft;
    vi softness;
} reflection_place;

/* u and v run from 0 to just under 32768 across the map. */
INLINE level_footprint reflection_level(const sky_light *light, vi level, vf u, vf v) {
    const vi side = vi_lookup16(light->level_side, level);
    const vf span = vf_from_int(side - 1);
    const vi x = vi_truncate(u * span), y = vi_truncate(v * span);
    const vi first = vi_lookup16(light->level_start, level) + vi_dot16(y >> 15, side) + (x >> 15);
    return (level_footprint){first, first + side, fraction_pair(x), fraction_pair(y)};
}

/* Where to find the radiance around a mirror direction, under the GGX lobe of a perceptual roughness. Any
 * lane may hold anything, NaN included. */
INLINE reflection_place reflection_place_of(const sky_light *light, vf3 d, vf roughness) {
    const vf scale = 16384 / (vf_abs(d.x) + vf_abs(d.y) + vf_abs(d.z));
    const vf fold = vf_max(-d.y, vf_set(0)), center = vf_set(16384);
    const vf u = vf_clamp(vf_fma(d.x + vf_flip_sign(fold, d.x), scale, center), 0, 32767.9F);
    const vf v = vf_clamp(vf_fma(d.z + vf_flip_sign(fold, d.z), scale, center), 0, 32767.9F);
    const float top_level = (REFLECTION_LEVELS - 1) * 32768;
    const vi level = vi_truncate(vf_clamp(roughness * top_level, 0, top_level - 1));
    return (reflection_place){reflection_level(light, level >> 15, u, v),
                              reflection_level(light, (level >> 15) + 1, u, v), fraction_pair(level)};
}

/* This step is quicker in a loop of its own. */
INLINE vf3 reflection_at(const sky_light *light, const reflection_place *at) {
    const char *texels = (const char *)light->reflection;
    const texel mixed =
        texel_mix(filter_wide(texels, &at->sharp), filter_wide(texels, &at->soft), at->softness);
    const vf3 code = {vf_from_int(mixed.red_blue & 0xffff), vf_from_int(mixed.green_alpha),
                      vf_from_int(mixed.red_blue >> 16)};
    const vf3 root = vf3_mul(code, vf3_set(light->reflection_unit));
    return vf3_mul(root, root);
}

INLINE vf3 sky_reflection(const sky_light *light, vf3 direction, vf roughness) {
    const reflection_place place = reflection_place_of(light, direction, roughness);
    return reflection_at(light, &place);
}
