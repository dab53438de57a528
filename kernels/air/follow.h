/* Where the lattice of kernels/air/froxels.h cannot tell, as at a shaft's edge, a block's pixels count their
 * own lit cells. The lattice still says how much fog each cell holds. */
#pragma once

#include "kernels/air/epipolar.h"

/* All the pixels that a layer has in one block. */
typedef struct pixel_run {
    int first, count, block;
} pixel_run;

/* Their lit opacity so far, apart from that of the slice in which each one ends. */
typedef struct followed_block {
    alignas(64) float lit[3][BLOCK_PIXELS];
    float in_last[3][BLOCK_PIXELS];
    float cell[BLOCK_PIXELS];
    float weights[4][BLOCK_PIXELS]; /* of the rays around */
    int first_ray;                  /* of those */
    int first_run, last_run;        /* before the first, they take the lattice's word */
    const froxels *table;
    const froxel_light *light;
    pixel_run pixels;
} followed_block;

typedef struct follow_kernels {
    /* The last three fields must be set. False if the lattice will do. */
    bool (*start)(const air_pixels *pixels, const share_doubts *doubts, followed_block *block);

    /* `between` is how far each pixel is from its first row to its second. */
    void (*add)(cell_runs runs, lit_cells lit, const float *between, followed_block *block);

    /* Replaces their shares. One of 0 stays. */
    void (*finish)(const followed_block *block, const share_doubts *doubts, float shares[3][TILE_PLANE]);

    /* Takes out of a list the pixels whose rays are lit in a chunk, within their first so many `cells`.
     * Returns how many are left. */
    int (*drop_lit)(lit_cells lit, int chunk, int32_t *pixels, int32_t *cells, int count);
} follow_kernels;
