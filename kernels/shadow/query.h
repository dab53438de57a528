/* The points that shadows are asked about. Each plane is padded to a whole vector, with any values. */
#pragma once

#include "kernels/rays.h"

#include <stddef.h>

enum {
    SHADOW_BATCH = 256 /* the most points in one query */
};

/* What places receivers, and sizes their texels. */
typedef struct shadow_lens {
    pixel_rays rays;
    float pixel, pixel_per_depth; /* a pixel's size in metres is pixel + pixel_per_depth * depth */
} shadow_lens;

/* A piece of a plane, from the camera. */
typedef struct flat_patch {
    float center[3], extent[3]; /* of a box around it */
    float normal[3];
    float top;   /* along that, from the centre: what is lower casts no shadow on it */
    float pixel; /* no pixel on it is larger */
} flat_patch;

/* Points on surfaces that the camera sees. */
typedef struct shadow_receivers {
    const float *x, *y, *depth; /* in the image, and planar */
    const float *face_normal; /* of unit length, on the camera's side: three planes, `stride` floats apart */
    ptrdiff_t stride;
    /* Above 0 for the light on the front, and below 0 for that on the back. At 0, the answer is 0, for free.
     */
    const float *facing;
    int count;
    const flat_patch *patch; /* that they all lie on, or NULL */
} shadow_receivers;

/* Points anywhere. */
typedef struct shadow_probes {
    const float *position[3]; /* in world axes, from the camera */
    /* The texel that each needs, which is rounded down to a power of two: in metres for a directional light,
     * and for a lamp in radians, from 2^-14 to 2^-6. */
    const float *texel;
    int count;
} shadow_probes;
