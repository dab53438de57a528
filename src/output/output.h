/* A tile's way into the caller's images. */
#pragma once

#include "output/window.h"

/* Checks the view's exposure, tone map and dither, and says what they do. */
brume_status display_resolve(const brume_view *view, display_settings *display, brume_error *error);

/* Where one thread's tile goes. */
typedef struct tile_output {
    const kernel_set *kernels;
    window_buffer *spare;
    int32_t x, y; /* of its top left pixel */
} tile_output;

/* Writes the part of the tile that lies in the image: as it is to floats, or exposed, tone-mapped, dithered
 * and encoded to bytes. Alpha is the layer's, straight, or else 1. */
void output_color(const tile_output *to, const display_settings *display, const tile_layer *layer,
                  bool with_alpha, const brume_image *image);

/* The same for one plane of a tile, such as its depth, and an image of BRUME_FORMAT_FLOAT. */
void output_plane(const tile_output *to, const float *plane, const brume_image *image);
