/* Finding the pixels where a body's hard outline passes between the rays of the lattice. */
#pragma once

#include "kernels/air/froxels.h"

typedef struct outline_kernels {
    /* Leaves the blocks whose four rays lose unlike shares of their light to the bodies. */
    void (*narrow)(const froxels *table, body_set bodies, block_set *blocks);

    /* Lists the pixels of those blocks that lose much more or less light to the bodies than their rays would
     * have it. They are not packed. Returns their count, and may write a vector past it. */
    int (*list)(const froxels *table, body_set bodies, const air_pixels *pixels, const block_set *blocks,
                int32_t *listed);
} outline_kernels;
