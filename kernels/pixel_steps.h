/* One vector of a window of kernels/pixels.h, whose top left pixel is (x, y). */
#pragma once

#include "kernels/pixels.h"
#include "kernels/srgb.h"
#include "kernels/tile_walk.h"

/* For formats with four bytes a pixel. */
INLINE char *window_pixel(const brume_image *window, unsigned x, unsigned y) {
    return (char *)window->pixels + y * window->stride + (size_t)x * 4;
}
INLINE vi window_load(const brume_image *window, unsigned x, unsigned y) {
    return vi_load_rows(window_pixel(window, x, y), window->stride);
}
INLINE void window_store(const brume_image *window, unsigned x, unsigned y, vi pixels) {
    vi_store_rows(window_pixel(window, x, y), window->stride, pixels);
}

/* Swaps red and blue for BGRA, which is its own inverse. */
INLINE vf3 in_byte_order(brume_format format, vf3 c) {
    return format == BRUME_FORMAT_BGRA8 ? (vf3){c.z, c.y, c.x} : c;
}

/* Even noise from the R2 sequence (Roberts, 2018), for pixels at these image coordinates. It stops short
 * of half a code by more than kernels/srgb.h can be wrong, so it never moves an exact code. With no
 * dither it is just enough to make every tie round up, as the middle grey of 127.5 should. */
INLINE vf rounding_noise(bool dither, vi columns, vi rows) {
    if (!dither)
        return vf_set(0.021F);
    const vu phase = (vu)columns * 0xc13fa9a9U + (vu)rows * 0x91e10da6U;
    return vf_from_int((vi)phase) * (0.46F * 0x1p-31F);
}

/* The three colour bytes of 8-bit pixels. */
INLINE vi pack_color(vf3 color, vf noise) {
    return srgb_to_code(color.x, noise) | srgb_to_code(color.y, noise) << 8 | srgb_to_code(color.z, noise) << 16;
}
