/* The sRGB transfer function: quickly to and from 8-bit codes, or closely and for any brightness. */
#pragma once

#include "kernels/exponential.h"
#include "kernels/vector3.h"

#define SRGB_LINEAR_LIMIT 0.0031308F

/* From a code of 0 to 255, within 0.012 of a code. */
INLINE vf srgb_from_code(vi code) {
    static const float terms[] = {9.2421849e-4F, 1.2773274e-4F,  8.0064251e-6F,
                                  4.0026556e-8F, -7.173022e-11F, 7.9380564e-14F};
    const vf x = vf_from_int(code);
    return vf_select(vi_lt(code, vi_set(11)), x * (1 / (255 * 12.92F)), vf_polynomial(x, terms, 6));
}

/* To a code, within 0.02 before `noise` is added and the sum is rounded. The power is a cubic in the
 * mantissa times a factor for each exponent: 255 * 1.055 * 2^(e / 2.4) * the cubic's leading term. */
INLINE vi srgb_to_code(vf linear, vf noise) {
    static const float octaves[16] = {0.087618649F, 0.11695687F, 0.15611868F, 0.20839344F, 0.27817187F, 0.3713149F,
        0.49564593F, 0.66160794F, 0.88314065F, 1.1788513F, 1.5735777F, 2.1004743F, 2.8037968F, 3.7426197F, 4.9957979F, 6.6685902F};
    const vf x = vf_saturate(linear), mantissa = (vf)(((vi)x & 0x007fffff) | 0x3f800000);
    const vf cubic = vf_fma(vf_fma(mantissa - 7.1833328F, mantissa, vf_set(28.059137F)), mantissa, vf_set(18.46927F));
    const vf curve = vf_fma(cubic, (vf)vi_lookup16(octaves, (vi)x >> 23), noise - 255 * 0.055F);
    return vi_round(vf_select(vf_lt(x, vf_set(SRGB_LINEAR_LIMIT)), vf_fma(x, vf_set(255 * 12.92F), noise), curve));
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
