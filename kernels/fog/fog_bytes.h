/* The fog of kernels/fog/fog.h straight from 8-bit pixels to 8-bit pixels, with no tile of floats between.
 *
 * It takes a run of tiles side by side, and does one strip of each before the next strip of any. So memory is
 * read along twelve rows, which is up to twice as fast as across the 192 of a tile.
 */
#pragma once

#include "kernels/fog/depth.h"
#include "kernels/fog/fog.h"

enum {
    MOST_TILES_IN_RUN = 32
};

typedef struct byte_run {
    brume_image from, depth, to; /* the parts of the images under the run, of any 8-bit formats */
    int32_t x, y;                /* of its top left pixel */
    depth_reader reader;
} byte_run;

typedef struct byte_tile {
    fog_place place; /* with no grids, until the kernel needs them; the rest is the kernel's */

    /* Of the haze and the air. The usual fog has no air, and keeps its own form of the haze in those planes.
     */
    haze_planes planes[2];
    haze_grid grids[2];
} byte_tile;

typedef struct byte_fog {
    const fog_model *model;
    bool changes_sky, dither, stops_at_holes;
    byte_tile *tiles;
    uint16_t *strips_left; /* a bit for each strip of each tile */
} byte_fog;

typedef struct fog_bytes_kernels {
    /* Does the strips that are left, and clears their bits. With `stops_at_holes`, those with holes stay. */
    void (*apply)(const byte_run *run, const byte_fog *fog);

    /* Adds the light of the sky pixels in `from` to the sums of their tiles. */
    void (*sum_sky)(const byte_run *run, color_sums *sums);
} fog_bytes_kernels;
