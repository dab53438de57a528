/* Shaft culling (Haines and Wallace, 1991): which boxes of a hierarchy lie between some points and a light.
 */
#pragma once

#include "kernels/raster/geometry.h"
#include "kernels/shadow/query.h"

/* A box whose half sides are extent + growth * t at the time t. */
typedef struct growing_box {
    float extent[3], growth[3];
} growing_box;

/* What all of some boxes hold, as their centre moves from the origin. Only what is above the floor counts. */
typedef struct sweep {
    float velocity[3], duration;
    growing_box boxes[2];
    int box_count;
    float floor_normal[3], floor_height;
} sweep;

typedef struct sweep_kernels {
    /* False if the receivers do not lie in one plane. It does not read `facing`. */
    bool (*fit_patch)(const shadow_lens *lens, const shadow_receivers *receivers, flat_patch *patch);

    /* A bit for each child that may be touched. `transform` takes the node to the sweep's space. */
    unsigned (*touch)(const sweep *s, const float transform[3][4], const bvh_node *node);

    /* The answer where nothing is in the way of a light in front of the receivers. */
    void (*light_fronts)(const shadow_receivers *receivers, float *share);
} sweep_kernels;
