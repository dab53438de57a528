/* The air along each pixel's own ray, in closed form. */
#pragma once

#include "kernels/air/froxels.h"

/* Which of the pixels in a layer's blocks count, of those in the image. */
typedef struct pixel_choice {
    const uint32_t *covered; /* those that are not zero here; NULL for all */
    const uint32_t *places;  /* or, when they are packed, the first `count`: see packed_pixels */
    int count;
} pixel_choice;

typedef struct path_kernels {
    /* Given their depths and blocks, fills in the rest. `tau` has no noise or clearing yet. */
    void (*locate)(const froxels *table, const pixel_choice *choice, air_pixels *pixels);

    /* Adds the in-scattering of a directional light. `share` is three planes, or NULL for 1. */
    void (*scatter)(const froxels *table, const air_pixels *pixels, const float to_light[3],
                    const float color[3], const float *share, float out[3][TILE_PLANE]);
} path_kernels;
