/* The part of an image under a tile, in a form that kernels/output/pixels.h takes. A window of any other size
 * or format goes through a spare buffer. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/output/pixels.h"

typedef struct window_buffer {
    alignas(64) float pixels[TILE_PIXELS][4];
} window_buffer;

/* The tile whose top left pixel is (x, y), cut off at the image's edges. */
brume_image window_at(const brume_image *image, int32_t x, int32_t y);

/* The window itself, or a copy in `spare` that is filled up to whole blocks with the pixels at its edge. */
brume_image window_read(const kernel_set *kernels, const brume_image *window, window_buffer *spare);

/* Where to write a window's pixels. window_commit then moves them there, if they are elsewhere. */
brume_image window_draft(const brume_image *window, window_buffer *spare);
void window_commit(const kernel_set *kernels, const brume_image *draft, const brume_image *window);
