/* An impostor is a small picture of a mesh along parallel rays, with a height and a point of a triangle in
 * each texel. It is drawn in the mesh's place, for the price of its samples and not of its triangles. Those
 * samples are shaded from the true triangles, so it takes any light and material.
 *
 * Rays are told apart in the space where the mesh's box is the cube from -1 to 1. A ray belongs to the axis
 * that it is most nearly along, and has a slope from -1 to 1 toward each of the next two. Each axis has a
 * number of cells, which cut both those slopes and the texels. So rounding a ray's slope moves it by at most
 * half a cell in the box, and rounding it to a texel by as much again. */
#pragma once

#include "kernels/raster/visibility.h"

enum {
    IMPOSTOR_LEVELS = 12,
    IMPOSTOR_TOP = UINT8_MAX,
    CEILING_SIDE = 8,
    CEILING_REACH = 3 /* in texels: from a pixel's centre to its samples, at a detail of 0.5 */
};

/* The cells along a box's longest side at each level. With fewer than the first has, the area that texels
 * cover would be off by enough to show. The table is as long as a lookup reads. */
static const float IMPOSTOR_FINENESS[16] = {16, 20, 25, 31, 39, 49, 61, 76, 95, 119, 149, 186};

/* A level's impostors are numbered by axis, then by the second slope and the first, and last by whether the
 * rays run backward. This is how many an axis has. */
static inline int32_t impostors_along(const float cells[3], int axis) {
    return (int32_t)(2 * cells[(axis + 1) % 3] * cells[(axis + 2) % 3]);
}

typedef struct impostor_frame {
    float left, top, width, height; /* in texels, from the ray through the cube's centre */
    float roof[4];                  /* no height is above [0] * column + [1] * row + [2] */
} impostor_frame;

typedef struct impostor_texel {
    uint16_t source, weights; /* the low bits of a source, and the high ones of a spot */
} impostor_texel;

typedef struct impostor {
    /* The greatest height within CEILING_REACH of each square. They cover that much more than is inside the
     * border. */
    alignas(64) uint8_t ceiling[CEILING_SIDE][CEILING_SIDE];
    impostor_frame frame;
    impostor_texel *texels;
    /* From 1 at the cube's far face to IMPOSTOR_TOP at its near one. 0 is empty, as a border of one texel is.
     */
    alignas(64) uint8_t heights[];
} impostor;

/* Texels lie in squares of 8 by 8, whose heights fill a cache line. It takes numbers or vectors. */
#define IMPOSTOR_INDEX(column, row, width)                                                                   \
    (((row) & -8) * (((width) + 7) & -8) + (((column) & -8) + ((row)&7)) * 8 + ((column)&7))

/* Those instances of a scene's leaf that impostors may stand for, each in its lane. */
typedef struct impostor_subjects {
    alignas(64) float center[3][BVH_WIDTH]; /* of the mesh's box, from the leaf's origin */
    float axes[3][3][BVH_WIDTH];            /* from there to three of its faces */
    float radius[BVH_WIDTH];
    float shares[3][BVH_WIDTH];  /* times a level's fineness and rounded up, the cells along each axis */
    float coarseness[BVH_WIDTH]; /* over a level's fineness, the most that its rays are off, in metres */
    int32_t level_count[BVH_WIDTH];
} impostor_subjects;

/* At the centre of a tile's pixel (x, y), each is per_x * x + per_y * y + base. */
typedef struct screen_planes {
    float per_x[BVH_WIDTH], per_y[BVH_WIDTH], base[BVH_WIDTH];
} screen_planes;

/* A leaf's subjects in a tile. */
typedef struct impostor_batch {
    /* From `aim`. */
    alignas(64) int32_t levels[BVH_WIDTH];
    int32_t numbers[BVH_WIDTH];   /* of the impostors that are wanted */
    float center[3][BVH_WIDTH];   /* in pixels, and as a depth key */
    float steps[2][3][BVH_WIDTH]; /* the change in those to the next column, and to the next row */
    float key_per_height[BVH_WIDTH];

    /* From the caller. */
    const impostor *impostors[BVH_WIDTH];
    impostor_frame frames[BVH_WIDTH];

    /* From `place`. */
    screen_planes column, row, key;                         /* the last at a height of 0 */
    screen_planes ceiling_column, ceiling_row, ceiling_key; /* the first two from -1 */
    screen_planes roof; /* a bound on the keys in the block that starts there */
    float width[BVH_WIDTH], height[BVH_WIDTH];
    float to_sample[2][WIDEST_VECTOR];
    tile_rect rects[BVH_WIDTH];
    unsigned in_tile,
        has_ceiling; /* a bit for each lane; the second if its samples are within CEILING_REACH */
} impostor_batch;

/* A triangle takes an id for each pixel in which it shows. */
static inline uint32_t impostor_most_ids(tile_rect rect) {
    return (uint32_t)((rect.right / BLOCK_SIZE - rect.left / BLOCK_SIZE + 1) *
                      (rect.bottom / BLOCK_SIZE - rect.top / BLOCK_SIZE + 1)) *
           BLOCK_PIXELS * MOST_SAMPLES;
}

typedef struct impostor_kernels {
    /* `matrix` is the leaf's. Returns those of the lanes that have an impostor within the view's detail. */
    unsigned (*aim)(const visibility *tile, const float (*matrix)[4], const bvh_node *leaf,
                    const impostor_subjects *subjects, unsigned lanes, impostor_batch *batch);

    /* Once the caller has done its part for those. */
    void (*place)(const visibility *tile, impostor_batch *batch, unsigned lanes);

    /* As the tile's draws from `first_number` on. Returns the lanes that may show. `sources` and `spots` need
     * room for one id more than they can take. */
    unsigned (*draw)(visibility *tile, uint32_t first_number, const impostor_batch *batch);
} impostor_kernels;
