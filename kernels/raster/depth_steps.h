/* Reading a tile's depths, to find what they hide. */
#pragma once

#include "kernels/raster/visibility.h"
#include "kernels/simd/vector.h"

/* The least key among the samples of each pixel, in the vector that starts at `pixel`. */
INLINE vf farthest_sample(const float *depth, ptrdiff_t pixel, int samples) {
    vf farthest = vf_load(depth + sample_index(pixel, 0, samples));
    UNROLL
    for (int sample = 1; sample < samples; sample++)
        farthest = vf_min(vf_load(depth + sample_index(pixel, sample, samples)), farthest);
    return farthest;
}

/* The hierarchical depth from `block` on: four keys from each of as many rows as a vector holds. */
INLINE vf block_depths(const visibility *tile, ptrdiff_t block) {
    return (vf)vi_load_rows((const char *)(tile->block_depth + block), TILE_BLOCKS_ACROSS * sizeof(float));
}
