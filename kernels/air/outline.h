/* Finding the pixels where a body's hard outline passes between the rays of the lattice. */
#pragma once

#include "kernels/air/follow.h"

typedef struct outline_kernels {
    /* Lists those of the run that lose much more or less light to the bodies than their rays would have it.
     * Returns their count, and may write a vector past it. */
    int (*list)(const froxels *table, body_set bodies, const air_pixels *pixels, pixel_run run,
                int32_t *listed);
} outline_kernels;
