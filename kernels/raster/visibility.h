/* What the rasterizer leaves for shading: which triangle each sample of a tile sees. */
#pragma once

#include "kernels/raster/draw.h"
#include "kernels/tile.h"

#include <stddef.h>

enum {
    MOST_SAMPLES = 4,
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    /* Pixels from the image's centre past which triangles are clipped. Edges then fit in 23 bits. */
    GUARD_BAND = 16000,
    TILE_MIDDLE = TILE_SIZE / 2,
    SETUP_PLANE = MESHLET_TRIANGLES + WIDEST_VECTOR,
};

/* Where four samples lie, in eighths of a pixel from its centre. The standard pattern is a rotated grid. */
static inline int sample_x(const raster_view *view, int sample) {
    static const int8_t patterns[2][MOST_SAMPLES] = {{-1, 3, -3, 1}, {-2, 2, -2, 2}};
    return patterns[view->ordered_grid][sample];
}
static inline int sample_y(const raster_view *view, int sample) {
    static const int8_t patterns[2][MOST_SAMPLES] = {{-3, -1, 1, 3}, {-2, -2, 2, 2}};
    return patterns[view->ordered_grid][sample];
}

/* A surface is a triangle's id in its tile, with a bit above it for each sample that it covers. Id 0 is the
 * sky, and a surface that is all zeros is nothing. */
enum {
    COVERAGE_SHIFT = 28,
    ID_MASK = (1 << COVERAGE_SHIFT) - 1,
    FIRST_SAMPLE = 1 << COVERAGE_SHIFT
};

static inline int32_t sample_bit(int sample) {
    return (int32_t)((uint32_t)FIRST_SAMPLE << sample);
}

/* A source says where an id came from: the draw's number, whether its back is seen, and the triangle. An
 * impostor's draw stands for a whole mesh, so the meshlet comes after its number. */
enum {
    SOURCE_DRAW_SHIFT = 8,
    SOURCE_BACK = MESHLET_TRIANGLES,
    SOURCE_TRIANGLE_MASK = MESHLET_TRIANGLES - 1,
    SOURCE_IMPOSTOR_SHIFT = 16,
    IMPOSTOR_MESHLETS = 1 << (SOURCE_IMPOSTOR_SHIFT - SOURCE_DRAW_SHIFT)
};
#define SOURCE_IS_IMPOSTOR 0x80000000U

static inline int source_shift(uint32_t source) {
    return source & SOURCE_IS_IMPOSTOR ? SOURCE_IMPOSTOR_SHIFT : SOURCE_DRAW_SHIFT;
}
static inline uint32_t source_draw(uint32_t source) {
    return (source & ~SOURCE_IS_IMPOSTOR) >> source_shift(source);
}

/* An impostor's id has a spot too, which says what point of its triangle was seen where: a byte for the
 * weight of each of vertices 1 and 2, above the sample's index. */
enum {
    SPOT_WEIGHTS_SHIFT = 16
};

/* Samples lie block by block, and in each block sample by sample. */
static inline ptrdiff_t sample_index(ptrdiff_t pixel, int sample, int samples) {
    return (pixel & -BLOCK_PIXELS) * samples + (ptrdiff_t)sample * BLOCK_PIXELS +
           (pixel & (BLOCK_PIXELS - 1));
}

/* Short triangles that wait to be drawn, clockwise on the screen and with consecutive ids. A distant tree has
 * too few to fill the vectors and loops that draw them, so they are taken a few meshlets at a time. */
typedef struct triangle_queue {
    /* x and y in 16 bits each, in subpixels from the centre of the pixel (TILE_MIDDLE, TILE_MIDDLE). */
    alignas(64) int32_t place[3][SETUP_PLANE];
    float depth[3][SETUP_PLANE];
    uint32_t first_id;
    int count; /* at most MESHLET_TRIANGLES */
} triangle_queue;

typedef struct visibility {
    /* The depths are keys: see depth_key. */
    alignas(64) float depth[MOST_SAMPLES * TILE_PLANE];
    uint32_t surface[MOST_SAMPLES * TILE_PLANE];

    /* Hierarchical depth: nothing behind a block's key can show in it. A bit of `stale` stands for four
     * blocks in a row, which have been drawn on since. */
    float block_depth[TILE_BLOCKS + 4 * TILE_BLOCKS_ACROSS]; /* loads run past the last row */
    uint64_t stale;

    triangle_queue queue;

    const raster_view *view;
    float clip_plane[4]; /* the view's, for (X, Y, Z, 1) */
    const material_data *materials;
    int32_t x, y, width, height; /* the part of the tile that is in the image */
    const draw *draws;
    uint32_t *sources, *spots; /* by id; the second is NULL until an impostor is drawn */
    uint32_t next_id;
    struct blend_stack *stack;             /* where blended draws go, or NULL */
    struct blend_stack *idle_stack;        /* is started, and becomes that, when the first of them is drawn */
    struct translucent_layer *translucent; /* the same for shadows */
    bool is_cleared;    /* the first triangle sees to that; until then, no plane is defined */
    bool masks_cutouts; /* for want of colour, blended leaves are drawn as masked ones */
    bool touched;       /* set whenever a see-through draw leaves something */
} visibility;

static inline const draw *draw_of_source(const visibility *tile, uint32_t source) {
    return &tile->draws[source_draw(source)];
}
static inline const meshlet *meshlet_of_source(const visibility *tile, uint32_t source) {
    return draw_of_source(tile, source)->meshlet +
           (source & SOURCE_IS_IMPOSTOR ? (source >> SOURCE_DRAW_SHIFT) % IMPOSTOR_MESHLETS : 0);
}

/* The blended surfaces in front of a shadow view's depth, in tile order. Depths are keys, and -infinity where
 * there is no such surface. */
typedef struct translucent_layer {
    alignas(64) float nearest[TILE_PLANE];
    float second[TILE_PLANE];
    float nearest_transmittance[TILE_PLANE]; /* 1 - alpha of the nearest */
    float transmittance[TILE_PLANE];         /* of them all */
    bool any;                                /* the planes are undefined without */
} translucent_layer;
