/* The fog's colour across a tile.
 *
 * A blurred cubemap varies slowly on screen, so it is looked up once in each cell of a grid, and taken to
 * be a plane within the cell. Where that could be wrong by a third of a code, each pixel looks it up. */
#pragma once

#include "kernels/rays.h"
#include "kernels/sky/cubemap.h"
#include "kernels/tile.h"

enum {
    HAZE_FINEST = 2, /* cells are 2^this to 2^HAZE_COARSEST pixels wide */
    HAZE_COARSEST = 4,
    HAZE_SIDE = (TILE_SIZE >> HAZE_FINEST) + 2,
    HAZE_CELLS = (HAZE_SIDE * HAZE_SIDE + 31) / 16 * 16, /* with room for the last vector to run over */
};

/* The colour is scale * cube(ray) + flat. */
typedef struct haze_source {
    cubemap_texels cube; /* absent when its `rgb` is NULL */
    pixel_rays rays;     /* in the cubemap's frame */
    float scale, flat[3];
    bool encode;       /* the fog must still encode the colour as sRGB */
    float white;       /* the light that is shown as white, but at most 1 */
    float pixel_angle; /* in radians, at most; 0 when the rays are parallel */
} haze_source;

/* Cells lie in rows of `side`, with a border of one around the tile. */
typedef struct haze_grid {
    alignas(64) float plane[3][3][HAZE_CELLS]; /* colour at the tile's first pixel, per column and per row */
    block_set rough;                           /* where the planes will not do */
    unsigned shift, side;
    uint16_t row_starts[TILE_BLOCKS_ACROSS],
        block_cells[TILE_BLOCKS_ACROSS]; /* their sum is a block's cell */
    float x, y;                          /* the centre of the tile's first pixel in the image */
} haze_grid;

/* How kernels/fog/haze_planes.h reads a grid. */
typedef struct haze_planes {
    /* In row order, a vector crosses cells, so one row of them is spread out to each column. */
    alignas(64) float first_row[3][TILE_SIZE];
    float per_row[3][TILE_SIZE];
    const haze_grid *grid;
    size_t row_start;
} haze_planes;

typedef struct haze_kernels {
    /* For the tile whose top left pixel is (x, y). */
    void (*fit)(const haze_source *source, int32_t x, int32_t y, haze_grid *grid);
} haze_kernels;
