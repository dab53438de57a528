/* Storing a page of a shadow map, and filtering it. */
#pragma once

#include "kernels/raster/visibility.h"
#include "kernels/shadow/projection.h"

enum {
    SHARP_WINDOW = 4
};

typedef struct shadow_kernels {
    void (*store_page)(const visibility *tile, float page[TILE_PIXELS]);

    /* The share of a point light that reaches each point, from windows of SHARP_WINDOW texels. */
    void (*filter)(const shadow_points *points, const shadow_windows *windows, const float *pages,
                   float *share);
} shadow_kernels;
