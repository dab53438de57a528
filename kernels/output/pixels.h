/* Between a tile and a caller's pixels.
 *
 * A `window` is the part of an image under one tile. These kernels take only windows of whole blocks with
 * one or four channels; src/output/window.h makes any other fit. */
#pragma once

#include "kernels/tile.h"

#include <brume/view.h>

/* How light becomes 8-bit codes. */
typedef struct display_settings {
    float gain;
    brume_tonemap tonemap;
    bool dither;
} display_settings;

static inline block_set window_blocks(const brume_image *window) {
    return block_set_covering(window->width, window->height);
}

typedef struct pixels_kernels {
    /* Fills colour and alpha. `decoded` is the linear value of each code. NaN becomes 0, and colours stay
     * finite. */
    void (*load)(const brume_image *window, const block_set *blocks, const float decoded[256],
                 tile_layer *layer);

    /* With no `alpha` plane, the pixels are opaque. The window may also be RGB8, and its width is a multiple
     * of SPAN. */
    void (*store)(const display_settings *display, const float color[3][TILE_PLANE], const float *alpha,
                  const brume_image *window);
    void (*store_plane)(const float *plane, const brume_image *window);

    /* One row from RGB8 to opaque RGBA8. */
    void (*add_alpha)(const uint8_t *rgb, uint8_t *rgba, int32_t count);
} pixels_kernels;
