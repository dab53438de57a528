/* The cone and the range of KHR_lights_punctual, for a lamp that is not directional. Each runs from 0 to 1.
 */
#pragma once

#include "kernels/shade/lamp.h"
#include "kernels/simd/vector3.h"

/* `cosine` is that of the angle from its axis. */
INLINE vf lamp_cone(const lamp *l, vf cosine) {
    const vf root = vf_saturate(vf_fma(cosine, vf_set(l->cone_scale), vf_set(l->cone_offset)));
    return root * root;
}

INLINE vf lamp_range_fade(const lamp *l, vf squared_distance) {
    const vf reach = squared_distance * l->inverse_range_squared;
    return vf_saturate(1 - reach * reach);
}
