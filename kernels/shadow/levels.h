/* The levels of a shadow map, for its kernels alone. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/shadow/projection.h"
#include "kernels/simd/vector.h"

enum {
    COARSEST_LAMP_EXPONENT = 127 - 4 /* so that a window spans less than a face of the cube */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_VECTOR_IN(at, groups)                                                                       \
    for (uint32_t groups_left = (groups); groups_left; groups_left &= groups_left - 1)                       \
    UNROLL for (int part = 0, at = __builtin_ctz(groups_left) * POINT_GROUP; part < POINT_GROUP;             \
                part += LANES, at += LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE vf texels_per_unit(vi layer) {
    return (vf)((vu)(254 - (layer & LAYER_EXPONENT_MASK)) << 23);
}

/* For a vector of receivers' points: the bits of a layer whose texels would not look stretched there. */
vi FOR_ISA(find_finer_bits)(const shadow_points *points, int at);

/* Whether the layer exists, and the scene is high enough over the key to need it. */
INLINE vm may_answer(const shadow_projection *projection, vi layer, vf key) {
    const vi coarsest = vi_set(projection->directional ? LAYER_EXPONENT_MASK : COARSEST_LAMP_EXPONENT);
    const vf widest = (projection->highest - key) * (texels_per_unit(layer) * projection->spread);
    return vm_and(vf_lt(vf_set(NARROWEST), widest), vm_not(vi_lt(coarsest, layer & LAYER_EXPONENT_MASK)));
}
