/* Bilinear filtering of texels that are R, B, G and A in 16 bits each, for skies and textures alike. */
#pragma once

#include "kernels/simd/vector.h"

/* The texels around a point in one level. The weights are as vi_mix16 takes them. */
typedef struct level_footprint {
    vi upper, lower; /* the numbers of the left texels */
    vi across, down;
} level_footprint;

/* Two channels in each lane. */
typedef struct texel {
    vi red_blue, green_alpha;
} texel;

INLINE texel texel_mix(texel a, texel b, vi weight) {
    return (texel){vi_mix16(a.red_blue, b.red_blue, weight), vi_mix16(a.green_alpha, b.green_alpha, weight)};
}

/* Each quad is the two texels of one lane's row, so rows are mixed before they are transposed, and only once.
 */
INLINE texel filter_wide(const char *texels, const level_footprint *at) {
    const uint32_t *upper = (const void *)&at->upper, *lower = (const void *)&at->lower;
    vf words[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        words[k] = (vf)vi_mix16((vi)vf_from_quads(texels, upper + k, 8),
                                (vi)vf_from_quads(texels, lower + k, 8), vi_fill_quads(at->down, k));
    vf_transpose_quads(words);
    return texel_mix((texel){(vi)words[0], (vi)words[1]}, (texel){(vi)words[2], (vi)words[3]}, at->across);
}
