/* A tile's depth: reading it from a caller's buffer, and telling the sky from the surfaces. */
#pragma once

#include "kernels/rays.h"
#include "kernels/tile.h"

#include <brume/fog_pass.h>

#define SKY_DEPTH 1e9F

typedef struct depth_reader {
    brume_depth_kind kind;
    float scale;
    float far_plane;      /* planar depth from here on is sky */
    bool holes;           /* zero, negative and NaN become 0, a hole, and not sky */
    bool zero_is_invalid; /* and so does a stored 0 of inverse depth */

    /* With r the reversed NDC depth, r * slope + offset is 1 / z, or z when orthographic. */
    float slope, offset;

    pixel_rays rays;
} depth_reader;

/* One sum for each pixel of a block, so that the order of additions is the same for any number of lanes. */
typedef struct color_sums {
    float color[3][BLOCK_PIXELS], weight[3][BLOCK_PIXELS];
} color_sums;

typedef struct depth_kernels {
    /* To planar metres, from the window (kernels/output/pixels.h) at (x, y). Returns whether there are holes.
     */
    bool (*read)(const depth_reader *reader, int32_t x, int32_t y, const brume_image *window, float *depth);

    /* The same for the whole of row `y`. The two arrays may be one. */
    void (*read_row)(const depth_reader *reader, int32_t y, const float *stored, int32_t count, float *depth);

    /* Narrows `blocks` to the strips that are not all sky, or to those that have some. */
    void (*find_surfaces)(block_set *blocks, const float *depth);
    void (*find_sky)(block_set *blocks, const float *depth);

    /* Adds up the sky pixels among the first `width` by `height` of a tile. */
    color_sums (*sum_sky)(const tile_layer *layer, int32_t width, int32_t height);

    /* The same for the fog's light, weighted by 1 - t, from what it made of black and of white. */
    color_sums (*sum_airlight)(const tile_layer *black, const tile_layer *white, bool encoded, int32_t width,
                               int32_t height);
} depth_kernels;
