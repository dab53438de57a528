/* Trilinear texture filtering, for kernels/surface.c alone. Finding the texels and mixing them are separate
 * loops: as one, each vector would be a chain of dependent steps too long for the CPU to overlap with the
 * next. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/material.h"
#include "kernels/vector3.h"

/* Coordinates, and their change from one pixel to the next. */
typedef struct texture_point {
    vf u, v, u_per_x, v_per_x, u_per_y, v_per_y;
} texture_point;

/* The texels around a point in one level. The weights are as vi_mix16 takes them. */
typedef struct level_footprint {
    vi upper, lower; /* the numbers of the left texels */
    vi across, down;
} level_footprint;

typedef struct footprint {
    level_footprint fine, coarse;
    vi coarseness;
} footprint;

/* Two 16-bit channels in each lane. TEXEL_ONE is 1. */
typedef struct texel {
    vi red_blue, green_alpha;
} texel;

/* Finds the footprints of points[which[0]], points[which[1]] and so on. */
void FOR_ISA(texture_locate)(const map_data *map, const texture_point *points, const uint8_t *which,
                             int count, footprint *footprints);

void FOR_ISA(texture_filter)(const texture_data *texture, const footprint *footprints, int count,
                             texel *texels);

INLINE vf texel_channel(vi value) {
    return vf_from_int(value) * (1.0F / TEXEL_ONE);
}
INLINE vf texel_alpha(texel t) {
    return texel_channel(t.green_alpha >> 16);
}
INLINE vf3 texel_color(texel t) {
    return (vf3){texel_channel(t.red_blue & 0xffff), texel_channel(t.green_alpha & 0xffff),
                 texel_channel(t.red_blue >> 16)};
}
