/* Hierarchical depth (Greene, Kass and Miller, 1993), with one level: a key for each block of a tile. It is
 * brought up to date only where it is asked about. */
#pragma once

#include "kernels/raster/visibility.h"

enum {
    STALE_BLOCKS = 4 /* to a bit of visibility.stale */
};

/* A child of a mesh's node, as culling found it. */
typedef struct box_query {
    const float (*matrix)[4]; /* its draw's */
    const bvh_node *node;
    int child;
    tile_rect rect;
    float nearest;
} box_query;

typedef struct hiz_kernels {
    /* Puts every sample at the far plane. */
    void (*clear)(visibility *tile);

    /* Whether every block that the rectangle touches has something nearer than the key in each sample. */
    bool (*hidden)(visibility *tile, tile_rect rect, float nearest);

    /* The same, and leaves the rectangle up to date, for the triangles of a meshlet. */
    bool (*hidden_or_refresh)(visibility *tile, tile_rect rect, float nearest);

    /* The same for a meshlet's box, sample by sample. */
    bool (*hides_meshlet)(visibility *tile, const box_query *box);
} hiz_kernels;
