/* The fogs over a few of a tile's pixels, packed so that vectors are full. */
#pragma once

#include "kernels/fog/fog.h"

/* The nonzero pixels of a plane, in tile order. None of them is sky. */
typedef struct packed_pixels {
    const uint32_t *covered;
    const block_set *blocks; /* in which that plane counts */
    const uint32_t *places;  /* of each: its column in the lowest byte, and its row in the next */
    int count;
} packed_pixels;

/* Room for their haze and their air's colour. */
typedef struct packed_haze {
    alignas(64) float haze[3][TILE_PLANE], air[3][TILE_PLANE];
} packed_haze;

typedef struct fog_packed_kernels {
    /* On the front of `layer`. The blend is linear, nothing dissolves, and the place's planes are packed too.
     */
    void (*apply)(const fog_model *model, const fog_place *place, const packed_pixels *pixels,
                  packed_haze *room, tile_layer *layer);
} fog_packed_kernels;
