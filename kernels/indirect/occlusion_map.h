/* Reading an occlusion map's planes, a vector of texels that search alike at a time. */
#pragma once

#include "kernels/indirect/occlusion.h"
#include "kernels/simd/vector.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_IN_ROW(x, map)                                                                              \
    for (int32_t phase_ = 0; phase_ < OCCLUSION_PHASES; phase_++)                                            \
        for (int32_t x = phase_; x < (map)->run * OCCLUSION_PHASES; x += LANES * OCCLUSION_PHASES)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE vf texel_at(const float *plane, const occlusion_map *map, int32_t x, int32_t y) {
    return vf_load(plane + occlusion_index(map, x, y));
}

/* The metres that a unit of the ray's sideways parts spans at a depth. */
INLINE vf spread_at(const occlusion_map *map, vf depth) {
    return map->orthographic ? vf_set(1) : depth;
}

/* The depth that a plane has halfway between two texels. In perspective it is 1 / depth that changes evenly.
 */
INLINE vf depth_between(const occlusion_map *map, vf a, vf b) {
    return map->orthographic ? (a + b) * 0.5F : a * b * 2 / (a + b);
}

/* How depth changes from texel to texel, on whichever side it has no edge or crease. */
INLINE vf depth_slope(const occlusion_map *map, int32_t x, int32_t y, int32_t across, int32_t down) {
    vf z[5];
    UNROLL
    for (int32_t k = -2; k <= 2; k++)
        z[k + 2] = texel_at(map->depth, map, x + k * across, y + k * down);
    const vf before = z[2] - z[1], after = z[3] - z[2];
    const vm use_after = vf_lt(vf_fma(vf_abs(after), vf_set(0.1F), vf_abs(z[4] - z[3] - after)),
                               vf_fma(vf_abs(before), vf_set(0.1F), vf_abs(z[1] - z[0] - before)));
    const vf change = vf_select(use_after, after, before), other = vf_select(use_after, z[3], z[1]);
    return vf_clamp(map->orthographic ? change : change * (z[2] / other), -1e12F, 1e12F);
}
