/* The fog of kernels/fog/fog.h straight from 8-bit pixels to 8-bit pixels, with no tile of floats between. */
#pragma once

#include "kernels/fog/fog.h"

typedef struct fog_bytes_job {
    brume_image from, to; /* windows of kernels/output/pixels.h, as wide as a tile */
    bool dither;

    /* Where to fetch ahead, as no CPU foresees a walk across 192 rows at once: half a tile's rows, but twice
     * as long, since memory delivers long runs faster. */
    brume_image next_color, next_depth, next_output;
} fog_bytes_job;

typedef struct fog_bytes_kernels {
    /* Fogs the strips that have any of `blocks`, and copies the others. `depth` is in row order. */
    void (*apply)(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  const fog_bytes_job *job);
} fog_bytes_kernels;
