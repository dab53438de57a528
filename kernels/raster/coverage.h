/* The second half of the rasterizer, for its own kernels alone: from edge equations to samples. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/raster/raster.h"
#include "kernels/simd/vector.h"

/* How far a sample lies from its pixel's centre along each axis, at most, in subpixels. */
INLINE int32_t sample_reach(int samples) {
    return samples == 1 ? 0 : 3 * SUBPIXELS / 8;
}

enum {
    ALPHA_U,
    ALPHA_V,
    ALPHA_FACTOR, /* the vertices' alpha times the material's */
    ALPHA_ATTRIBUTES
};

/* At a point (x, y) of the tile, an attribute is base + rise / weight, where each of those two is
 * [0] * x + [1] * y + [2]. */
typedef struct alpha_planes {
    float weight[3][SETUP_PLANE], rise[ALPHA_ATTRIBUTES][3][SETUP_PLANE], base[ALPHA_ATTRIBUTES][SETUP_PLANE];
    uint32_t seed[SETUP_PLANE];
} alpha_planes;

/* The same for a shadow's mask, with no perspective. Each of u and v is [0] * x + [1] * y + [2] at the pixel
 * (x, y). A pixel is drawn where its alpha is at least middle + spread * a dither of 32 signed bits. */
typedef struct mask_planes {
    float uv[2][3][SETUP_PLANE], middle[SETUP_PLANE], spread[SETUP_PLANE];
    int32_t detail[SETUP_PLANE];
} mask_planes;

INLINE bool is_shadow_mask(const visibility *tile, const instance_data *instance) {
    return tile->view->for_shadows && tile->view->orthographic && instance->alpha_map &&
           (instance->is_cutout || instance->alpha_map->holds_coverage);
}

/* Triangles with consecutive ids. At the pixel (x, y) of the tile, sample s is inside where
 * a * x + b * y >= limit[s] for all three edges, and has the depth per_x * x + per_y * y + depth[s]. */
typedef struct triangle_setups {
    alignas(64) int32_t ab[3][SETUP_PLANE]; /* a and b in 16 bits each */
    int32_t limit[MOST_SAMPLES][3][SETUP_PLANE];
    float depth_per_x[SETUP_PLANE], depth_per_y[SETUP_PLANE], depth[MOST_SAMPLES][SETUP_PLANE];
    float nearest[SETUP_PLANE];
    alpha_planes alpha;                                        /* unless the draw is opaque */
    mask_planes mask;                                          /* where is_shadow_mask */
    int32_t first_pixel[SETUP_PLANE], last_pixel[SETUP_PLANE]; /* of its bounds: x and y in 16 bits each */
    int32_t long_a[3],
        long_b[3]; /* in place of ab, when `long_edges` says that there is one large triangle */
    bool long_edges;
    int count;
    uint32_t first_id;
    const draw *draw; /* the one that they are all of; may be NULL if they are opaque */
} triangle_setups;

/* Empties the tile's queue into the edges, depths and bounds. */
void FOR_ISA(set_up_queue)(visibility *tile, triangle_setups *setups);

void FOR_ISA(clear_tile)(visibility *tile);

/* Empties the idle stack, in front of the solid surfaces, and puts it to use. */
void FOR_ISA(start_stack)(visibility *tile);

void FOR_ISA(cover_triangles)(visibility *tile, const triangle_setups *setups);

/* Each triangle is listed as four bytes: its vertices and its source. */
void FOR_ISA(set_up_alpha)(const visibility *tile, const meshlet_vertices *vertices, const int32_t *listed,
                           triangle_setups *setups);

void FOR_ISA(set_up_shadow_mask)(const visibility *tile, triangle_setups *setups);

void FOR_ISA(draw_polygon)(visibility *tile, uint32_t number, const meshlet_vertices *vertices, int triangle,
                           const raster_vertex *v, int count);
