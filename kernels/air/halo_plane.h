/* The lamps' light over a tile. It is smooth on most surfaces and over the sky, so there it is found at the
 * corners of the blocks alone. */
#pragma once

#include "kernels/air/halo.h"

/* Kept from layer to layer, since the two sides of an edge within a surface have the same light. */
typedef struct halo_plane {
    alignas(64) float light[3][TILE_PLANE];
    float depth[TILE_PLANE]; /* that it is for; negative where there is none yet */
} halo_plane;

enum {
    HALO_SIDE = TILE_BLOCKS_ACROSS + 1,
    CORNERS = HALO_SIDE * HALO_SIDE
};

/* Depths that differ by less than this share have the same light. */
#define SAME_DEPTH 0.01F

/* At the corners of the blocks, of which the last are moved into the picture and the tile. */
typedef struct halo_corners {
    float light[3][CORNERS], depth[CORNERS], nearness[CORNERS]; /* 1 over that */
    float per_pixel[2][TILE_BLOCKS_ACROSS];                     /* 1 over the distance to the next */
} halo_corners;

typedef struct halo_plane_kernels {
    /* Fills the pixels of `blocks` that lie on one surface with the four `corners` around them. They are not
     * packed. */
    void (*interpolate)(const halo_corners *corners, const air_pixels *pixels, const block_set *blocks,
                        halo_plane *plane);

    /* Lists the pixels that count, and whose depth the plane has no light for. Returns their count. */
    int (*list_missing)(const air_pixels *pixels, const halo_plane *plane, int32_t *missing);

    void (*scatter)(const medium *air, const air_pixels *pixels, const halo_plane *plane,
                    float out[3][TILE_PLANE]);
} halo_plane_kernels;
