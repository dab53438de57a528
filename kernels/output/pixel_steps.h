/* Between a strip and a window of kernels/output/pixels.h. */
#pragma once

#include "kernels/output/pixels.h"
#include "kernels/strip.h"

enum {
    BLOCK_BYTES = BLOCK_SIZE * 4 /* across a block, in formats with four bytes a pixel */
};

#define FOR_EACH_STRIP_OF(window, row)                                                                       \
    for (size_t row = 0; (row)*BLOCK_SIZE < (size_t)(window)->height; (row)++)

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
