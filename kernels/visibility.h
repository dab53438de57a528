/* What the rasterizer leaves for shading: which triangle each sample of a tile sees. */
#pragma once

#include "kernels/draw.h"
#include "kernels/tile.h"

enum {
    MOST_SAMPLES = 4,
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    /* Pixels from the image's centre past which triangles are clipped. Edges then fit in 23 bits. */
    GUARD_BAND = 16000,
};

/* The standard four-sample pattern, in eighths of a pixel from its centre. */
static inline int sample_x(int sample) {
    return (int[]){-1, 3, -3, 1}[sample];
}
static inline int sample_y(int sample) {
    return (int[]){-3, -1, 1, 3}[sample];
}

/* A surface is a triangle's id in its tile, with a bit above it for each sample that it covers. Id 0 is the
 * sky, and a surface that is all zeros is nothing. */
enum {
    COVERAGE_SHIFT = 28,
    ID_MASK = (1 << COVERAGE_SHIFT) - 1,
    FIRST_SAMPLE = 1 << COVERAGE_SHIFT
};

/* A source says where an id came from: the draw's number, whether its back is seen, and the triangle. */
enum {
    SOURCE_DRAW_SHIFT = 8,
    SOURCE_BACK = MESHLET_TRIANGLES,
    SOURCE_TRIANGLE_MASK = MESHLET_TRIANGLES - 1
};

enum {
    BLEND_LAYERS = 16
};

/* Each pixel's nearest blended surfaces, in order. When there are more, the tile is rasterized again for
 * those behind the `done` ones, so that the order is exact at any depth. */
typedef struct blend_stack {
    alignas(64) float depth[BLEND_LAYERS][TILE_PLANE];
    uint32_t surface[BLEND_LAYERS][TILE_PLANE];
    float done_depth[TILE_PLANE];
    uint32_t done_surface[TILE_PLANE];
    uint8_t layers[TILE_BLOCKS]; /* in use in each block */
    bool overflowed;
} blend_stack;

typedef struct visibility {
    /* Block by block, and in each block sample by sample. The depths are keys: see depth_key. */
    alignas(64) float depth[MOST_SAMPLES * TILE_PLANE];
    uint32_t surface[MOST_SAMPLES * TILE_PLANE];

    const raster_view *view;
    const material_data *materials;
    int32_t x, y, width, height; /* the part of the tile that is in the image */
    const draw *const *draws;
    uint32_t *sources; /* by id */
    uint32_t next_id;
    blend_stack *stack;
} visibility;
