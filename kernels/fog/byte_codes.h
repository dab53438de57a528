/* Between a strip's sRGB codes and light. Channels keep the order of the bytes. */
#pragma once

#include "kernels/fog/byte_strip.h"
#include "kernels/output/dither.h"

#define SPREAD_RANGE (SPREAD_WHITE - SPREAD_BLACK)

/* The light of one unit of `decode`, which makes its polynomial monic. */
#define DECODED_UNIT (2.6634863e-10F * SRGB_FIRST_STEP)

INLINE vf3 vf3_all(float x) {
    return (vf3){vf_set(x), vf_set(x), vf_set(x)};
}

INLINE vf3 vf3_at_least(vf3 v, float low) {
    return (vf3){vf_at_least(v.x, low), vf_at_least(v.y, low), vf_at_least(v.z, low)};
}

INLINE vf3 load_codes(byte_rows rows, size_t size, size_t down, size_t x) {
    const vi pixels = load_pixels(rows, size, down, x);
    return (vf3){vf_from_int(vi_move_byte(pixels, 0, 0)), vf_from_int(vi_move_byte(pixels, 1, 0)),
                 vf_from_int(vi_move_byte(pixels, 2, 0))};
}

/* What makes `decode` give light less `base`. */
INLINE vf3 decoding_offset(vf3 base) {
    return vf3_scale(vf3_sub(vf3_all(10.262643F * SRGB_FIRST_STEP), base), vf_set(1 / DECODED_UNIT));
}

/* Within 0.013 of a code. It is a line through the knee of the sRGB curve, whose slope is a minimax quartic
 * above the knee and constant below it. So no lane has to choose between two formulas. */
INLINE vf3 decode(vf3 codes, vf3 offset) {
    static const float terms[] = {2652076611.0F, 103822119.0F, 488417.41F, -888.15645F};
    const vf3 x = vf3_at_least(codes, 10.1875F);
    vf3 slope = vf3_add(x, vf3_all(terms[3]));
    UNROLL
    for (int k = 2; k >= 0; k--)
        slope = vf3_multiply_add(slope, x, vf3_all(terms[k]));
    return vf3_multiply_add(slope, vf3_sub(codes, vf3_all(10.25F)), offset);
}

INLINE void encode_as(byte_rows from, byte_rows to, size_t size, const float *colors, const float *dither,
                      bool encoded) {
    FOR_EACH_ACROSS(x) {
        fetch_below(to, x);
        FOR_EACH_DOWN(down) {
            const vf noise = dither ? vf_load(dither + down * DITHER_SIZE + x % DITHER_SIZE) : vf_set(0);
            vi pixels = size == 4 ? load_pixels(from, 4, down, x) : vi_set(0);
            UNROLL
            for (int k = 0; k < 3; k++) {
                const vf value = vf_load(colors + (ptrdiff_t)k * STRIP_PIXELS + down * TILE_SIZE + x);
                const vi code =
                    encoded ? encoded_round(value, noise) : srgb_round(value, dither ? &noise : NULL);
                pixels = vi_put_channel(pixels, size, k, code);
            }
            store_pixels(to, size, down, x, pixels);
        }
    }
}

/* The three planes of `colors` are spread as by srgb_spread, or else `encoded`, from 0 to 1. The strip's two
 * formats are the same, and alpha is kept. */
STEP void encode(const byte_strip *strip, const float *restrict colors, const float *restrict dither,
                 bool encoded) {
    const size_t size = pixel_size(strip->to.format);
    if (encoded)
        encode_as(strip->from, strip->to, size, colors, dither, true);
    else if (size == 3 && dither)
        encode_as(strip->from, strip->to, 3, colors, dither, false);
    else if (size == 3)
        encode_as(strip->from, strip->to, 3, colors, NULL, false);
    else if (dither)
        encode_as(strip->from, strip->to, 4, colors, dither, false);
    else
        encode_as(strip->from, strip->to, 4, colors, NULL, false);
}
