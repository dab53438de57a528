/* The lamps' light over a tile. It is smooth on most surfaces and over the sky, so there it is found at the
 * corners of the blocks alone. */
#pragma once

#include "kernels/air/halo.h"

/* Kept from layer to layer, since the two sides of an edge within a surface have the same light. */
typedef struct halo_plane {
    alignas(64) float light[3][TILE_PLANE];
    float front[TILE_PLANE], back[TILE_PLANE]; /* the depths that it is for; `back` is negative for none */
} halo_plane;

enum {
    HALO_SIDE = TILE_BLOCKS_ACROSS + 1,
    CORNERS = HALO_SIDE * HALO_SIDE
};

/* Depths that differ by less than this share have the same light. */
#define SAME_DEPTH 0.004F

/* At the corners of the blocks, of which the last are moved into the picture and the tile. */
typedef struct halo_corners {
    float light[3][CORNERS], depth[CORNERS];
    float per_pixel[2][TILE_BLOCKS_ACROSS]; /* 1 over the distance to the next */
} halo_corners;

typedef struct halo_plane_kernels {
    /* Fills some blocks from the four corners around each, and empties the others. Light only grows with
     * depth, so where theirs is smooth, it serves for any depth between theirs. */
    void (*interpolate)(const halo_corners *corners, const block_set *blocks, halo_plane *plane);

    /* Lists the pixels that count, and whose depth the plane has no light for. Returns their count. */
    int (*list_missing)(const air_pixels *pixels, const halo_plane *plane, int32_t *missing);

    void (*scatter)(const medium *air, const air_pixels *pixels, const halo_plane *plane,
                    float out[3][TILE_PLANE]);
} halo_plane_kernels;
