/* Finding the children of a node that may be seen in a tile, and where. */
#pragma once

#include "kernels/raster/visibility.h"

typedef struct screen_bounds {
    alignas(64) float nearest[BVH_WIDTH]; /* as a depth key */
    tile_rect rect[BVH_WIDTH];
    unsigned begin_here; /* a bit for each child that is in no tile above or to the left */
} screen_bounds;

typedef struct cull_kernels {
    /* Makes a draw's matrix. */
    void (*project)(const raster_view *view, const double transform[3][4], float matrix[4][4]);

    /* Returns a bit for each child that may cover a sample and, when there are cones, face the camera. */
    unsigned (*children)(const visibility *tile, const float (*matrix)[4], const bvh_node *node,
                         const normal_cones *cones, screen_bounds *bounds);

    /* Lists some of them from front to back, and returns their number. */
    int (*sort)(const screen_bounds *bounds, unsigned children, uint8_t order[BVH_WIDTH]);
} cull_kernels;
