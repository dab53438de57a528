/* The second surface in the pixels of a tile that lie on an edge. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/photo/edges.h"

#include <brume/base.h>

typedef struct edge_source {
    const kernel_set *kernels;
    brume_image color;    /* which nothing writes to meanwhile */
    brume_image depth;    /* planar */
    const float *decoded; /* the linear value of each 8-bit code */
} edge_source;

/* Working memory. */
typedef struct edge_room {
    edge_patch patch;
    bool empty[PATCH_PIXELS]; /* alpha is 0 */
    tile_layer whole;         /* the tile before its split */
} edge_room;

/* Splits `own`, which holds the tile at (x, y), as kernels/photo/edges.h says. Returns the blocks in which
 * `other` counts. */
block_set edges_split_tile(const edge_source *source, int32_t x, int32_t y, edge_room *room, tile_layer *own,
                           tile_layer *other);

/* Puts one plane of the two surfaces together again, in `own`. */
void edges_join(const block_set *blocks, const float *share, const float *other, float *own);
