/* Between a strip and a window of kernels/pixels.h. */
#pragma once

#include "kernels/pixels.h"
#include "kernels/srgb.h"
#include "kernels/strip.h"

enum {
    BLOCK_BYTES = BLOCK_SIZE * 4 /* across a block, in formats with four bytes a pixel */
};

#define FOR_EACH_STRIP_OF(window, row)                                                                       \
    for (size_t row = 0; (row) < (size_t)(window)->height / BLOCK_SIZE; (row)++)

/* Where a strip starts in a window. */
typedef struct window_strip {
    char *pixels;
    ptrdiff_t stride;
} window_strip;

INLINE window_strip strip_of(const brume_image *window, size_t row) {
    return (window_strip){(char *)window->pixels + (ptrdiff_t)row * BLOCK_SIZE * window->stride,
                          window->stride};
}
INLINE char *strip_address(window_strip strip, size_t block, size_t down) {
    return strip.pixels + (ptrdiff_t)down * strip.stride + block * BLOCK_BYTES;
}
INLINE vi strip_load(window_strip strip, size_t block, size_t down) {
    return vi_load_rows(strip_address(strip, block, down), strip.stride);
}
INLINE void strip_store(window_strip strip, size_t block, size_t down, vi pixels) {
    vi_store_rows(strip_address(strip, block, down), strip.stride, pixels);
}

/* Colour planes in the order of a format's bytes. */
typedef struct byte_planes {
    ptrdiff_t first, step;
} byte_planes;

INLINE byte_planes planes_for(brume_format format, ptrdiff_t stride) {
    return format == BRUME_FORMAT_BGRA8 ? (byte_planes){2 * stride, -stride} : (byte_planes){0, stride};
}

/* Even noise from the R2 sequence (Roberts, 2018), over image coordinates. */
#define PHASE_PER_COLUMN 0xc13fa9a9U
#define PHASE_PER_ROW 0x91e10da6U

INLINE uint32_t dither_phase(int32_t x, int32_t y) {
    return (uint32_t)x * PHASE_PER_COLUMN + (uint32_t)y * PHASE_PER_ROW;
}

/* It stops short of half a code by more than kernels/srgb.h can be wrong, so it never moves an exact code.
 * With no dither it is just enough to make every tie round up, as the middle grey of 127.5 should. */
INLINE vf rounding_noise(bool dither, uint32_t strip_phase, size_t block, size_t down) {
    if (!dither)
        return vf_set(0.012F);
    const vu lane = (vu)vi_lane_index();
    const vu in_block = (lane & 3) * PHASE_PER_COLUMN + ((lane >> 2) + (uint32_t)down) * PHASE_PER_ROW;
    return vf_from_int((vi)(in_block + (strip_phase + (uint32_t)block * BLOCK_SIZE * PHASE_PER_COLUMN))) *
           (0.47F * 0x1p-31F);
}

/* A strip on its way to 8-bit pixels. */
typedef struct byte_strip {
    const float *color;
    byte_planes planes;
    const int32_t *alpha; /* in the top byte */
    window_strip to;
    bool dither, encoded; /* encoded: the colour is in sRGB already */
    uint32_t phase;
} byte_strip;

INLINE void write_bytes_as(const byte_strip strip, size_t blocks, bool dither, bool encoded) {
    const float *color = strip.color + strip.planes.first;
    vf curves[STRIP_PIXELS / LANES][3];
    FOR_EACH_BLOCK(block, encoded ? 0 : blocks) {
        FOR_EACH_PART(block, down, at) {
            UNROLL
            for (int k = 0; k < 3; k++)
                curves[block * BLOCK_VECTORS + down / VECTOR_ROWS][k] =
                    srgb_code_curve(vf_load(color + k * strip.planes.step + at));
        }
    }
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const vf noise = rounding_noise(dither, strip.phase, block, down);
            vi pixels = vi_load(strip.alpha + at);
            UNROLL
            for (int k = 0; k < 3; k++) {
                const vf value = vf_load(color + k * strip.planes.step + at);
                pixels |=
                    (encoded
                         ? vi_round(vf_fma(vf_saturate(value), vf_set(255), noise))
                         : srgb_to_code(value, curves[block * BLOCK_VECTORS + down / VECTOR_ROWS][k], noise))
                    << 8 * k;
            }
            strip_store(strip.to, block, down, pixels);
        }
    }
}

STEP void write_bytes(const byte_strip *strip, size_t blocks) {
    if (strip->encoded)
        write_bytes_as(*strip, blocks, strip->dither, true);
    else if (strip->dither)
        write_bytes_as(*strip, blocks, true, false);
    else
        write_bytes_as(*strip, blocks, false, false);
}
