/* Between a strip and a window of kernels/pixels.h. */
#pragma once

#include "kernels/dither.h"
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

/* A strip on its way to 8-bit pixels. */
typedef struct byte_strip {
    const float *color;
    byte_planes planes;
    float gain;
    bool encoded;         /* the colour is in sRGB already */
    const int32_t *alpha; /* in the top byte */
    const float *noise;   /* from dither_strip, or NULL */
    window_strip to;
} byte_strip;

INLINE void write_bytes_as(const byte_strip strip, size_t blocks, bool dither, bool encoded) {
    const float *color = strip.color + strip.planes.first;
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const vf noise = dither ? vf_load(strip.noise + at % DITHER_STRIP_PIXELS) : vf_set(0);
            vi pixels = vi_load(strip.alpha + at);
            UNROLL
            for (int k = 0; k < 3; k++) {
                const vf value = vf_load(color + k * strip.planes.step + at);
                const vf code = encoded ? vf_fma(vf_saturate(value), vf_set(255), noise + CODE_ROUNDER)
                                        : srgb_to_code(value, strip.gain, dither ? &noise : NULL);
                pixels |= vi_move_byte((vi)code, 1, k);
            }
            strip_store(strip.to, block, down, pixels);
        }
    }
}

STEP void write_bytes(const byte_strip *strip, size_t blocks) {
    if (strip->encoded)
        write_bytes_as(*strip, blocks, strip->noise, true);
    else if (strip->noise)
        write_bytes_as(*strip, blocks, true, false);
    else
        write_bytes_as(*strip, blocks, false, false);
}
