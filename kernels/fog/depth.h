/* A tile's depth: reading it from a caller's buffer, and telling the sky from the surfaces. */
#pragma once

#include "kernels/rays.h"
#include "kernels/tile.h"

#include <brume/fog_pass.h>

typedef struct depth_reader {
    brume_depth_kind kind;
    float scale;
    float far_plane; /* planar depth from here on is sky */
    bool holes;      /* zero, negative and NaN become 0, a hole, and not sky */

    /* With r the reversed NDC depth, r * slope + offset is 1 / z, or z when orthographic. */
    float slope, offset;

    pixel_rays rays;
} depth_reader;

/* One sum for each pixel of a block, so that the order of additions is the same for any number of lanes. */
typedef struct sky_sums {
    float color[3][BLOCK_PIXELS], count[BLOCK_PIXELS];
} sky_sums;

typedef struct depth_kernels {
    /* To planar metres, from the window (kernels/output/pixels.h) at (x, y). Returns whether there are holes.
     * With `in_rows`, the window is as wide as a tile, and `depth` keeps its order. */
    bool (*read)(const depth_reader *reader, int32_t x, int32_t y, const brume_image *window, bool in_rows,
                 float *depth);

    /* Narrows `blocks` to the strips that are not all sky, or to those that have some. */
    void (*find_surfaces)(block_set *blocks, const float *depth);
    void (*find_sky)(block_set *blocks, const float *depth);

    /* Adds up the sky pixels among the first `width` by `height` of a tile. */
    sky_sums (*sum_sky)(const tile_layer *layer, int32_t width, int32_t height);
} depth_kernels;
