/* Hierarchical depth (Greene, Kass and Miller, 1993), with one level: a key for each block of a tile. It is
 * brought up to date only where it is asked about. */
#pragma once

#include "kernels/raster/visibility.h"

enum {
    STALE_BLOCKS = 4 /* to a bit of visibility.stale */
};

/* For each axis and each child of a mesh's node. At the pixel (x, y) of the tile, the key of the box's front
 * face is at most per_x * x + per_y * y + base. That is NaN where the axis has no front face. */
typedef struct front_faces {
    alignas(64) float per_x[3][BVH_WIDTH];
    float per_y[3][BVH_WIDTH], base[3][BVH_WIDTH];
} front_faces;

/* One of those children, as culling found it. */
typedef struct box_query {
    const front_faces *faces;
    int child;
    tile_rect rect;
    float nearest;
} box_query;

typedef struct hiz_kernels {
    /* Puts every sample at the far plane. */
    void (*clear)(visibility *tile);

    /* Whether every block that the rectangle touches has something nearer than the key in each sample. */
    bool (*hidden)(visibility *tile, tile_rect rect, float nearest);

    /* The same, for the triangles of a meshlet: it narrows the rectangle to the blocks where they may show,
     * and leaves those up to date. */
    bool (*hidden_or_refresh)(visibility *tile, tile_rect *rect, float nearest);

    /* The same for a meshlet's box, sample by sample. */
    bool (*hides_meshlet)(visibility *tile, box_query *box);

    /* `matrix` is a draw's, and `nearest` has a key for each child. */
    void (*find_faces)(const visibility *tile, const float matrix[4][4], const bvh_node *node,
                       const float *nearest, front_faces *faces);
} hiz_kernels;
