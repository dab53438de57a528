/* The second half of the rasterizer, for kernels/raster/raster.c alone: from edge equations to samples. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/raster/visibility.h"
#include "kernels/simd/vector.h"

enum {
    SETUP_PLANE = MESHLET_TRIANGLES + WIDEST_VECTOR
};

/* Triangles of one draw, with consecutive ids. At the pixel (x, y) of the tile, sample s is inside where
 * a * x + b * y + c[s] >= 0 for all three edges, and has the depth per_x * x + per_y * y + depth[s]. */
typedef struct triangle_setups {
    alignas(64) int32_t ab[3][SETUP_PLANE]; /* a and b in 16 bits each */
    int32_t c[MOST_SAMPLES][3][SETUP_PLANE];
    float depth_per_x[SETUP_PLANE], depth_per_y[SETUP_PLANE], depth[MOST_SAMPLES][SETUP_PLANE];
    int32_t bounds[SETUP_PLANE]; /* in pixels, inclusive, as bytes: left, top, right, bottom */
    int32_t long_a[3],
        long_b[3]; /* in place of ab, when `long_edges` says that there is one large triangle */
    bool long_edges;
    int count;
    uint32_t first_id;
    const draw *draw;
} triangle_setups;

void FOR_ISA(cover_triangles)(visibility *tile, const triangle_setups *setups);
