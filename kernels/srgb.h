/* The sRGB transfer function: quickly to and from 8-bit codes, or closely and for any brightness. */
#pragma once

#include "kernels/exponential.h"
#include "kernels/vector3.h"

#define SRGB_LINEAR_LIMIT 0.0031308F

/* From a code of 0 to 255, within 0.014 of a code: a line, plus a polynomial that is 0 up to code 10. */
INLINE vf srgb_from_code(vi code) {
    static const float terms[] = {0.00090218657F, -0.00017367963F, 7.9465836e-06F,
                                  4.0691091e-08F, -7.4819317e-11F, 8.4421734e-14F};
    const vf x = vf_from_int(code), curved = vf_at_least(x, 10);
    return vf_fma(vf_polynomial(curved, terms + 1, 5), curved,
                  vf_fma(x, vf_set(1 / (255 * 12.92F)), vf_set(terms[0])));
}

/* To a code in two steps, which are too long a chain for one loop. The first is the power, less a constant,
 * as a minimax rational function. */
INLINE vf srgb_code_curve(vf linear) {
    static const float above[] = {-0.15788256F, -39.912373F, -947.05273F, -2387.9167F};
    const vf x = vf_at_most(vf_max(linear, vf_set(SRGB_LINEAR_LIMIT)), 1);
    const vf below = vf_fma(vf_fma(x + 4.4126754F, x, vf_set(1.4146225F)), x, vf_set(0.055203583F));
    return vf_polynomial(x, above, 4) / vf_fma(below, x, vf_set(0.00021069623F));
}

/* Within 0.01 of a code before `noise` is added and the sum is rounded. Whichever of the line and the curve
 * applies is the lower. */
INLINE vi srgb_to_code(vf linear, vf curve, vf noise) {
    const vf line = vf_fma(vf_max(linear, vf_set(0)), vf_set(255 * 12.92F), noise);
    return vi_round((vf)vi_min((vi)line, (vi)(curve + (noise + 745.35547F))));
}

INLINE vf srgb_encode(vf x) {
    const vf curve = vf_fma(vf_power(x, 1 / 2.4F), vf_set(1.055F), vf_set(-0.055F));
    return vf_select(vf_le(x, vf_set(SRGB_LINEAR_LIMIT)), x * 12.92F, curve);
}

INLINE vf srgb_decode(vf x) {
    const vf curve = vf_power((x + 0.055F) * (1 / 1.055F), 2.4F);
    return vf_select(vf_le(x, vf_set(0.04045F)), x * (1 / 12.92F), curve);
}

INLINE vf3 srgb_encode_color(vf3 c) {
    return (vf3){srgb_encode(c.x), srgb_encode(c.y), srgb_encode(c.z)};
}

INLINE vf3 srgb_decode_color(vf3 c) {
    return (vf3){srgb_decode(c.x), srgb_decode(c.y), srgb_decode(c.z)};
}
