/* The soft shadow that a scene casts on a floor that is otherwise unseen. All is in upright axes. */
#pragma once

#include "kernels/rays.h"
#include "kernels/tile.h"

#include <stddef.h>

enum {
    FLOOR_SIZE = 3 * TILE_SIZE, /* texels on a side */
    FLOOR_STRIDE = FLOOR_SIZE + 16,
    FLOOR_PHASES = 4, /* rows take turns with this many sets of directions */
    FLOOR_DIRECTIONS = 24,
    FLOOR_TAPS = 18,
};

/* A texel that stands for a stretch of a line over the floor, by the squares of that stretch's ends. */
typedef struct floor_tap {
    int32_t x, y;
    float near_squared, far_squared;
} floor_tap;

/* The scene as a slab over each texel of a square of the floor, whose rows run along +X. Lengths are in
 * texels. Each plane has a spare row at both ends. */
typedef struct floor_map {
    float lowest[FLOOR_SIZE + 2][FLOOR_STRIDE],
        highest[FLOOR_SIZE + 2][FLOOR_STRIDE]; /* 0 where there is none */
    float shadow[FLOOR_SIZE + 2][FLOOR_STRIDE];
    int32_t first[2], last[2]; /* the texels that the scene may stand over */
    floor_tap taps[FLOOR_PHASES][FLOOR_DIRECTIONS][FLOOR_TAPS];
} floor_map;

/* A map as one frame sees it. */
typedef struct floor_view {
    const floor_map *map;
    pixel_rays rays;
    float eye[3]; /* in texels, from the centre of the first */
    float texels_per_metre;
} floor_view;

typedef struct floor_kernels {
    /* The cosine-weighted share of the sky that the slabs hide from each texel of a row. */
    void (*find_hidden)(const floor_map *map, int32_t y, float hidden[FLOOR_SIZE]);

    /* Darkens the pixels of `blocks` whose depth is +infinity, in the tile whose top left pixel is (x, y). */
    void (*darken)(const floor_view *view, int32_t x, int32_t y, const block_set *blocks, tile_layer *layer);

    /* Puts the shadow, which is black, behind a layer whose colour is premultiplied. */
    void (*underlay)(const floor_view *view, int32_t x, int32_t y, tile_layer *layer);
} floor_kernels;
