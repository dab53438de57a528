/* The air along each pixel's own ray, in closed form. */
#pragma once

#include "kernels/air/froxels.h"

/* What all the layers of a tile share, since it does not depend on depth. See air_ray and layers_on_ray. */
typedef struct pixel_paths {
    alignas(64) float length[TILE_PLANE];
    float first[TILE_PLANE];
    float log_density[2][TILE_PLANE], slope[2][TILE_PLANE], density[2][TILE_PLANE],
        inverse_rate[2][TILE_PLANE];
    float phase[TILE_PLANE]; /* toward one light */
    int32_t width, height;   /* of the part of the tile that is in the image */
} pixel_paths;

typedef struct path_kernels {
    /* Given their size, fills in all but the phase; and that. */
    void (*start)(const froxels *table, pixel_paths *paths);
    void (*find_phase)(const froxels *table, const float to_light[3], pixel_paths *paths);

    /* Fills in the cells, and `tau` without noise or clearing. A pixel counts if it is in the image and, when
     * there is a `covered` plane, is not zero there. Returns the deepest cell. */
    float (*locate)(const froxels *table, const pixel_paths *paths, const uint32_t *covered,
                    air_pixels *pixels);

    /* Adds the in-scattering of the light that the phase is for. `share` is three planes, or NULL for 1. */
    void (*scatter)(const medium *air, const pixel_paths *paths, const air_pixels *pixels,
                    const float color[3], const float *share, float out[3][TILE_PLANE]);
} path_kernels;
