/* The sRGB transfer function: quickly to and from 8-bit codes, or closely and for any brightness. */
#pragma once

#include "kernels/simd/exponential.h"
#include "kernels/simd/vector3.h"

#define SRGB_LINEAR_LIMIT 0.0031308F

/* The light of code 1. */
#define SRGB_FIRST_STEP (1 / (255 * 12.92F))

/* Added to a code, this leaves it rounded in the second byte of the float. Its excess over a half is as much
 * as the curve below can fall short, so that every tie rounds up. */
#define CODE_EXCESS 0.0234375F
#define CODE_ROUNDER (0x1p15F + 0.5F + CODE_EXCESS)

/* Light from 0 to 1 is spread over the eight octaves from 1 to 256, a little inside their ends. */
#define SPREAD_BLACK 1.125F
#define SPREAD_WHITE 255.875F

/* For light that is not negative. */
INLINE vf srgb_spread(vf linear, float gain) {
    return vf_at_most(vf_fma(linear, vf_set((SPREAD_WHITE - SPREAD_BLACK) * gain), vf_set(SPREAD_BLACK)),
                      SPREAD_WHITE);
}

/* Its code, within 0.024 before `noise` is added and the sum is rounded, in the second byte of each lane. The
 * float's exponent picks a minimax cubic. */
INLINE vi srgb_round(vf x, const vf *noise) {
#define R(constant) (CODE_ROUNDER + (constant))
    static const float terms[2][8] = {
        {R(-25.9375F), R(-5.76171875F), R(6.9296875F), R(19.62109375F), R(34.578125F), R(53.0078125F),
         R(77.41015625F), R(-12.4375F)},
        {27.278854F, 11.218192F, 6.3643837F, 3.9510446F, 2.5389464F, 1.6707048F, 1.0985592F, 8.6140793F},
    };
#undef R
    /* Lookups are what is slow, so each of these is two terms: the cube's as a float, and the square's in its
     * low half. */
    static const uint32_t high_terms[8] = {0x3edac0a6, 0x3d01bf5a, 0x3b82be63, 0x3a18bd87,
                                           0x38bcbca9, 0x3776bbdd, 0x361dbb0f, 0xbf224039};
    const vi octave = (vi)x >> 23;
    const vf constant = (vf)vi_lookup8(terms[0], octave);
    const vu high = (vu)vi_lookup8(high_terms, octave);
    vf sum = vf_fma((vf)high, x, (vf)(high << 16));
    sum = vf_fma(sum, x, (vf)vi_lookup8(terms[1], octave));
    return (vi)vf_fma(sum, x, noise ? constant + *noise : constant);
}

/* The same for a value from 0 to 1 that is encoded already. */
INLINE vi encoded_round(vf encoded, vf noise) {
    return (vi)vf_fma(vf_saturate(encoded), vf_set(255), noise + CODE_ROUNDER);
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
