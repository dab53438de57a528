/* Taking the pixels on an edge of the depth apart into the two surfaces that share them. */
#pragma once

#include "kernels/tile.h"

enum {
    EDGE_REACH = 3, /* a pixel's split depends on pixels up to this far away */
    PATCH_SIZE = TILE_SIZE + 2 * EDGE_REACH,
    PATCH_PIXELS = PATCH_SIZE * PATCH_SIZE,
};

/* So that squares stay finite. */
#define PATCH_LARGEST 1e6F

/* A tile and its surroundings, in row order. */
typedef struct edge_patch {
    float nearness[PATCH_PIXELS]; /* 1 / z, and 0 for the sky */
    float color[3][PATCH_PIXELS]; /* linear, and not negative */
} edge_patch;

typedef struct edges_kernels {
    /* The blocks that have an edge. Reads only the nearness. */
    block_set (*find)(const edge_patch *patch);

    /* In those blocks, divides the colour of `own` into own * (1 - share) + other * share, and gives both
     * their depth. The share is other->alpha. `other` starts as a copy of `own`, with shares of 0. */
    void (*split)(const edge_patch *patch, const block_set *blocks, tile_layer *own, tile_layer *other);
} edges_kernels;
