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
    static const float terms[4][8] = {
        {R(-25.797F), R(-5.913598F), R(6.9537455F), R(19.724145F), R(34.591389F), R(53.170598F),
         R(77.170967F), R(-12.378614F)},
        {27.142739F, 11.300084F, 6.3590813F, 3.9391687F, 2.5385396F, 1.665703F, 1.1026138F, 8.5048365F},
        {-5.1448108F, -0.86579487F, -0.22130624F, -0.065477202F, -0.020631239F, -0.0066943306F,
         -0.0022041288F, 2.9564526F},
        {0.42290734F, 0.032473188F, 0.0039814803F, 0.00057736519F, 9.0075294e-05F, 1.454292e-05F,
         2.3891067e-06F, -0.64673504F},
    };
#undef R
    const vi octave = (vi)x >> 23;
    const vf constant = (vf)vi_lookup8(terms[0], octave);
    vf sum = vf_fma((vf)vi_lookup8(terms[3], octave), x, (vf)vi_lookup8(terms[2], octave));
    sum = vf_fma(sum, x, (vf)vi_lookup8(terms[1], octave));
    return (vi)vf_fma(sum, x, noise ? constant + *noise : constant);
}

/* The same in the given byte, among zeros. */
INLINE vi srgb_to_byte(vf x, const vf *noise, int byte) {
    return vi_move_byte(srgb_round(x, noise), 1, byte);
}

/* The same for a value from 0 to 1 that is encoded already. */
INLINE vi encoded_to_byte(vf encoded, vf noise, int byte) {
    return vi_move_byte((vi)vf_fma(vf_saturate(encoded), vf_set(255), noise + CODE_ROUNDER), 1, byte);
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
